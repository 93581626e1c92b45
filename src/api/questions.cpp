#include <algorithm>

#include "api/call.hpp"
#include "base/reading_sum.hpp"
#include "base/text.hpp"
#include "engines/engines.hpp"
#include "equivalence/compare.hpp"
#include "logic/implicit.hpp"
#include "notations/file_types.hpp"
#include "notations/idle_check.hpp"
#include "notations/pairing.hpp"
#include "report/check_report.hpp"
#include "report/comparison_report.hpp"
#include "report/text.hpp"

namespace lockstep::api {
namespace {

engines::Subject subject_of(const Model& model) {
    const notations::Model& own = model.parts().model;
    return {own.system, own.semantics, own.kernel};
}

equivalence::Relation relation_named(const std::string& name) {
    const auto& names = equivalence::relation_names;
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError::in_usage("unknown relation " + in_quotes(name),
                                   "choose " + listed(std::vector<std::string>(names.begin(), names.end()), "or"));
    }
    return static_cast<equivalence::Relation>(found - names.begin());
}

notations::Model load_again(const Model::Parts& parts, std::uint64_t tick, Budget& budget) {
    const ReadingSum sum;
    Diagnostics shown_before;
    notations::Model model = notations::load_model(parts.path, budget, shown_before, parts.settings, tick);
    if (ReadingSum::so_far() != parts.reading_sum) {
        throw InputError::in_file(parts.path, "the model's files have changed since it was loaded",
                                  "machines whose timers differ are read again, so keep each in a file of its own");
    }
    return model;
}

}  // namespace

ExploreResult explore(const Model& model, const Limits& limits) {
    ExploreResult result;
    call(result, limits, {&model}, [&](Budget& budget, Diagnostics& diagnostics) {
        const auto extent = engines::count(subject_of(model), {Engine::explicit_}, budget, diagnostics).extent;
        result.verdict = extent.stopped ? Verdict::inconclusive : Verdict::pass;
        result.text = report::describe(extent) + "\n";
        result.states = std::stoull(extent.states.value_or(0).digits);
        result.transitions = std::stoull(extent.transitions.value_or(0).digits);
    });
    return result;
}

CheckResult check(const Model& model, const CheckOptions& options) {
    CheckResult result;
    call(result, options.limits, {&model}, [&](Budget& budget, Diagnostics& diagnostics) {
        const notations::Model& own = model.parts().model;
        std::vector<logic::Property> properties =
            notations::load_properties(own, options.files, options.properties, diagnostics);
        std::ranges::move(logic::implicit_properties(own.system->signature()), std::back_inserter(properties));
        notations::warn_of_idle_deadlock_check(own, properties, diagnostics);
        // Only the explicit engine counts the states that it holds.
        const engines::Request request{options.limits.max_states ? std::optional(Engine::explicit_) : std::nullopt};
        const logic::Findings findings = engines::check(subject_of(model), properties, request, budget, diagnostics);
        for (const logic::Result& found : findings.results) {
            PropertyResult& property = result.properties.emplace_back();
            property = {.name = found.property->name, .verdict = found.verdict(), .loop = found.loop};
            if (found.run) {
                property.trace = lts::trace_of(*found.run, own.semantics->signature().labels);
            }
        }
        const std::vector<report::CheckReport::Handover> none(findings.results.size());
        result.text = report::CheckReport{model.parts().name(), *own.semantics, findings, none}.text({});
        result.verdict = findings.verdict();
    });
    return result;
}

CompareResult compare(const Model& left, const Model& right, const std::string& relation,
                      const CompareOptions& options) {
    CompareResult result;
    call(result, options.limits, {&left, &right}, [&](Budget& budget, Diagnostics& diagnostics) {
        const std::array parts{&left.parts(), &right.parts()};
        const std::array names{parts[0]->name(), parts[1]->name()};
        std::array models{parts[0]->model, parts[1]->model};
        equivalence::Question question{.relation = relation_named(relation),
                                       .relabelling = {.hidden = options.hidden},
                                       .marks_count = notations::have_one_notation(parts[0]->path, parts[1]->path),
                                       .outputs = options.outputs};
        if (question.relation != equivalence::Relation::ioco) {
            if (!options.outputs.empty()) {
                throw InputError::in_usage("outputs need the relation 'ioco'",
                                           "the other relations do not tell inputs from outputs");
            }
            question.sees_rest =
                !options.labels_only && parts[0]->reading_sum == parts[1]->reading_sum &&
                notations::is_one_machine(models, names, std::array{parts[0]->settings, parts[1]->settings});
        }
        notations::put_on_one_clock(
            models, names, [&](std::size_t side, std::uint64_t tick) { return load_again(*parts[side], tick, budget); },
            diagnostics);
        const equivalence::Comparison found = equivalence::compare(models[0], models[1], question, budget, diagnostics);
        if (found.difference) {
            result.trace = found.difference->trace;
        }
        result.formula = found.formula;
        const report::ComparisonReport report{
            question.relation, found, {{{names[0], *models[0].semantics}, {names[1], *models[1].semantics}}}};
        result.text = report.text({});
        result.verdict = found.verdict();
    });
    return result;
}

}  // namespace lockstep::api
