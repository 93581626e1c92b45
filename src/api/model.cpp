#include "api/call.hpp"
#include "api/checked_system.hpp"
#include "base/reading_sum.hpp"
#include "notations/file_types.hpp"

namespace lockstep::api {

Model::Model(Parts parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {}

Model::Model(std::shared_ptr<const lts::System> system) {
    const std::shared_ptr<const lts::System> own = checked(std::move(system));
    parts_ = std::make_shared<const Parts>(Parts{.model = {.semantics = own, .system = own}});
}

const std::vector<std::string>& Model::warnings() const { return parts_->warnings; }

Model load(const std::string& path, const LoadOptions& options) {
    Model::Parts parts{.path = path,
                       .settings = {.semantics = options.semantics,
                                    .constants = options.constants,
                                    .ranges = options.ranges,
                                    .languages = options.languages}};
    Limits limits = options.limits;
    limits.threads = options.languages.empty() ? limits.threads : 1;
    Result result;
    call(result, limits, {}, [&](Budget& budget, Diagnostics& diagnostics) {
        const ReadingSum sum;
        parts.model = notations::load_model(path, budget, diagnostics, parts.settings);
        parts.reading_sum = ReadingSum::so_far();
    });
    if (!parts.model.system) {
        throw LimitReached(path + ": " + result.text);
    }
    parts.warnings = std::move(result.warnings);
    return Model(std::move(parts));
}

}  // namespace lockstep::api
