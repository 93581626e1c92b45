#include <string>
#include <tuple>
#include <vector>

#include "cli/motion/commands.hpp"
#include "motion/language/read.hpp"

namespace lockstep::cli {

bool is_about_motion(const Options& options) {
    return motion::is_motion_file(options.model) || motion::is_motion_file(options.other_model) ||
           options.notation == "motion";
}

namespace {

void refuse_options(const Options& options, const std::string& path) {
    constexpr const char* machines = "it is for state machines";
    constexpr const char* labels = "their labels are fixed by the adapter protocol";
    constexpr const char* reals = "their readings are real numbers, which need the SMT solver";
    const std::vector<std::tuple<bool, const char*, const char*>> refusals{
        {!options.semantics.empty(), "--semantics", machines},
        {!options.constants.empty(), "--set", machines},
        {!options.ranges.empty(), "--range", machines},
        {options.run_timers, "--run-timers", machines},
        {options.labels_only, "--labels-only", machines},
        {!options.languages.empty(), "--language", "the notation is built in"},
        {!options.relabelling.renamed.empty(), "--rename", labels},
        {!options.relabelling.hidden.empty(), "--hide", labels},
        {!options.relabelling.kept.empty(), "--keep", labels},
        {!options.outputs.empty(), "--outputs", labels},
        {options.engine == Engine::bdd, "--engine bdd", reals},
        {options.engine == Engine::explicit_ && !options.limits.max_states, "--engine explicit", reals},
    };
    for (const auto& [is_given, option, reason] : refusals) {
        if (is_given) {
            throw InputError::in_file(path, std::string(option) + " is not supported for .motion files", reason);
        }
    }
}

}  // namespace

motion::Model load_motion(Context& context, const std::string& path) {
    const Options& options = context.options;
    if (!motion::is_motion_file(path)) {
        throw InputError::in_file(path, "this is not a .motion file", "a .motion model only goes with another one");
    }
    refuse_options(options, path);
    const std::shared_ptr<const Source> source = Source::from_file(path);
    std::vector<std::shared_ptr<const Source>> properties = motion::read_property_files(options.property_files);
    for (const std::string& text : options.properties) {
        properties.push_back(Source::from_text("--property", text));
    }
    motion::Model model = motion::read_model(source, context.diagnostics, properties);
    context.show_warnings();
    return model;
}

}  // namespace lockstep::cli
