#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/html_option.hpp"
#include "cli/replay.hpp"
#include "equivalence/compare.hpp"
#include "notations/file_types.hpp"
#include "notations/pairing.hpp"
#include "report/comparison_report.hpp"

namespace lockstep::cli {
namespace {

/// A state space is never in a user's language, and neither is a built-in notation beside one that is not.
bool is_in_language(const std::string& path, const std::string& other) {
    return !absl::EndsWithIgnoreCase(path, ".aut") && !absl::EndsWithIgnoreCase(path, ".dot") &&
           (!notations::is_model_file(path) || notations::is_model_file(other));
}

std::array<notations::Settings, 2> settings_of_sides(const Options& options, std::span<const std::string> paths) {
    if (options.semantics.size() > 2) {
        throw InputError::in_usage("--semantics is given more than twice",
                                   "give one for both models, or one for each; join parameters with commas");
    }
    std::array<notations::Settings, 2> settings;
    for (std::size_t side = 0; side < settings.size(); ++side) {
        settings[side] = {.constants = options.constants, .ranges = options.ranges};
        if (is_in_language(paths[side], paths[1 - side])) {
            settings[side].languages = options.languages;
        }
        if (!options.semantics.empty()) {
            settings[side].semantics = side == 0 ? options.semantics.front() : options.semantics.back();
        }
    }
    return settings;
}

Answer compare_models(Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    const std::array paths{options.model, options.other_model.empty() ? options.model : options.other_model};
    const std::array settings = settings_of_sides(options, paths);
    std::array models{context.load(paths[0], settings[0]), context.load(paths[1], settings[1])};
    const auto load_again = [&](std::size_t side, std::uint64_t tick) {
        Diagnostics shown_before;
        return notations::load_model(paths[side], context.budget, shown_before, settings[side], tick);
    };
    notations::put_on_one_clock(models, paths, load_again, context.diagnostics);
    require_writable_results({options.save_trace, options.save_formula, options.junit});
    for (const notations::Model& model : models) {
        page.show(model, context.warnings);
    }
    const bool has_two_semantics = options.semantics.size() == 2;
    const bool is_one_machine = notations::is_one_machine(models, paths, settings);
    const equivalence::Question question{.relation = options.relation,
                                         .relabelling = options.relabelling,
                                         .marks_count = notations::have_one_notation(paths[0], paths[1]),
                                         .outputs = options.outputs,
                                         .sees_rest = is_one_machine && !options.labels_only &&
                                                      options.relabelling.kept.empty() &&
                                                      options.relation != equivalence::Relation::ioco};
    const equivalence::Comparison comparison =
        equivalence::compare(models[0], models[1], question, context.budget, context.diagnostics);

    const auto name = [&](std::size_t side) {
        return has_two_semantics ? fmt::format("{} under '{}'", paths[side], options.semantics[side]) : paths[side];
    };
    report::ComparisonReport report{
        options.relation, comparison, {{{name(0), *models[0].semantics}, {name(1), *models[1].semantics}}}};
    for (std::size_t side = 0; comparison.difference && side < paths.size(); ++side) {
        const lts::Trace trace =
            lts::trace_of(comparison.difference->runs[side], models[side].semantics->signature().labels);
        report.sides[side].replay =
            replay_command(options, paths[side], trace, std::nullopt, {}) + as_options(settings[side]);
    }
    if (comparison.difference && !options.save_trace.empty()) {
        write_file(options.save_trace, lts::spell_trace(comparison.difference->trace));
    }
    if (comparison.formula && !options.save_formula.empty()) {
        write_file(options.save_formula, *comparison.formula + "\n");
    }
    page.write_comparison(report);
    const Verdict verdict = comparison.verdict();
    context.save_junit("compare with " + printable(name(1)), verdict,
                       [&](const report::Style& style) { return report.text(style); });
    return options.json ? Answer{verdict, {}, report.json()} : Answer{verdict, report.text(context.console.style())};
}

}  // namespace

Answer compare_command(Context& context) {
    return with_page(context, "compare", {context.options.model, context.options.other_model}, compare_models);
}

}  // namespace lockstep::cli
