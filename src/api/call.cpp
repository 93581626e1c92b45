#include "api/call.hpp"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "engines/engines.hpp"
#include "report/text.hpp"

namespace lockstep::api {
namespace {

std::vector<std::string> described(std::span<const Diagnostic> diagnostics) {
    std::vector<std::string> texts;
    texts.reserve(diagnostics.size());
    for (const Diagnostic& diagnostic : diagnostics) {
        texts.push_back(report::describe(diagnostic, {}));
    }
    return texts;
}

}  // namespace

void call(Result& result, const Limits& limits, std::initializer_list<const Model*> models,
          const std::function<void(Budget&, Diagnostics&)>& work) {
    if (limits.threads == 0) {
        throw Error("the limits need at least one thread");
    }
    // Rules run on one thread.
    const bool has_rules =
        std::ranges::any_of(models, [](const Model* model) { return model->parts().model.language != nullptr; });
    Budget budget({limits.max_states, limits.max_memory, limits.timeout, has_rules ? 1 : limits.threads});
    const absl::Cleanup wait_for_engines = [] {
        while (engines::has_stragglers()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    };
    Diagnostics diagnostics;
    try {
        if (const auto stopped = until_stopped([&] { work(budget, diagnostics); })) {
            result.verdict = Verdict::inconclusive;
            result.text = fmt::format("{}: stopped {}\n", name_of(result.verdict), *stopped);
        }
    } catch (const InputError& error) {
        throw Error(fmt::to_string(fmt::join(described(error.diagnostics()), "")));
    }
    result.warnings = described(diagnostics.take());
}

}  // namespace lockstep::api
