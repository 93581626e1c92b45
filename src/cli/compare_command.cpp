#include <absl/strings/match.h>

#include <filesystem>

#include "base/output_file.hpp"
#include "cli/commands.hpp"
#include "cli/evidence_files.hpp"
#include "equivalence/compare.hpp"
#include "report/comparison_report.hpp"

namespace lockstep::cli {

Answer compare_command(Context& context) {
    const Options& options = context.options;
    const std::array paths{options.model, options.other_model};
    for (const std::string& path : {options.save_trace, options.save_formula}) {
        if (!path.empty()) {
            require_writable(path, paths);
        }
    }
    const std::array models{context.load(paths[0]), context.load(paths[1])};
    const auto extension = [](const std::string& path) { return std::filesystem::path(path).extension().string(); };
    const equivalence::Question question{options.relation, options.relabelling,
                                         absl::EqualsIgnoreCase(extension(paths[0]), extension(paths[1])),
                                         options.outputs};
    const equivalence::Comparison comparison =
        equivalence::compare(models[0], models[1], question, context.budget, context.diagnostics);

    report::ComparisonReport report{
        options.relation, comparison, {{{paths[0], *models[0].semantics}, {paths[1], *models[1].semantics}}}};
    for (std::size_t side = 0; comparison.difference && side < paths.size(); ++side) {
        const lts::Trace trace =
            lts::trace_of(comparison.difference->runs[side], models[side].semantics->signature().labels);
        report.sides[side].replay = replay_command(options, paths[side], trace, std::nullopt, {});
    }
    if (comparison.difference && !options.save_trace.empty()) {
        write_file(options.save_trace, lts::spell_trace(comparison.difference->trace));
    }
    if (comparison.formula && !options.save_formula.empty()) {
        write_file(options.save_formula, *comparison.formula + "\n");
    }
    const Verdict verdict = comparison.holds ? Verdict::pass : Verdict::fail;
    return options.json ? Answer{verdict, {}, report.json()} : Answer{verdict, report.text(context.console.style())};
}

}  // namespace lockstep::cli
