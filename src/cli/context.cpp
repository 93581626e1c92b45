#include <algorithm>
#include <iterator>
#include <utility>

#include "base/output_file.hpp"
#include "cli/commands.hpp"
#include "cli/placement.hpp"
#include "notations/file_types.hpp"
#include "report/junit.hpp"

namespace lockstep::cli {

notations::Settings settings_of(const Options& options) {
    if (options.semantics.size() > 1) {
        throw InputError::in_usage("--semantics is given more than once for one model",
                                   "join the parts with commas, as in --semantics 'UML, queue_size = 2'");
    }
    return {.semantics = options.semantics.empty() ? std::nullopt : std::optional(options.semantics.front()),
            .constants = options.constants,
            .ranges = options.ranges,
            .languages = options.languages};
}

void require_writable_results(std::initializer_list<std::string> paths) {
    for (const std::string& path : paths) {
        if (!path.empty()) {
            require_writable(path);
        }
    }
}

notations::Model Context::load(const std::string& path) { return load(path, settings_of(options)); }

notations::Model Context::load(const std::string& path, const notations::Settings& settings) {
    notations::Model model = notations::load_model(path, budget, diagnostics, settings);
    show_warnings();
    return model;
}

notations::Model Context::relabelled(notations::Model model) {
    if (!options.relabelling.empty()) {
        options.relabelling.warn_of_unused_names({&model.system->signature().labels}, diagnostics);
        show_warnings();
        const bool is_one_system = model.semantics == model.system;
        model.system = lts::relabelled(model.system, options.relabelling);
        model.semantics = is_one_system ? model.system : lts::relabelled(model.semantics, options.relabelling);
        model.kernel = nullptr;
        model.graph = nullptr;
    }
    return model;
}

void Context::save_junit(const std::string& question, Verdict verdict,
                         const std::function<std::string(const report::Style&)>& describe) const {
    if (!options.junit.empty() && !is_assistant()) {
        const std::string name = options.model.empty() ? "random models" : options.model;
        write_file(options.junit, report::junit_verdict(name, question, verdict, describe({}), budget.seconds()));
    }
}

std::string Context::cut_short(Answer& answer, const std::string& when) const {
    answer.verdict = Verdict::inconclusive;
    answer.json.text("reason", "stopped " + when);
    return console.style().verdict(answer.verdict) + ": stopped " + when + "\n";
}

void Context::show_warnings() {
    std::vector<Diagnostic> fresh = std::exchange(unshown, {});
    std::ranges::move(diagnostics.take(), std::back_inserter(fresh));
    console.note(fresh);
    warnings.insert(warnings.end(), fresh.begin(), fresh.end());
}

}  // namespace lockstep::cli
