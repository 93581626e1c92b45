#include "crosscheck/reference.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "equivalence/compare.hpp"
#include "generate/shape.hpp"
#include "kernel/interpreter.hpp"
#include "logic/check.hpp"
#include "testing/state_limit.hpp"
#include "testing/tester.hpp"

namespace lockstep::crosscheck {
namespace {

std::optional<std::string> reversed_label(const lts::Alphabet& ours, const lts::Alphabet& theirs,
                                          const lts::Relabelling& restoration) {
    std::set<std::pair<std::string, lts::Direction>> known;
    for (lts::LabelId id = 0; id < ours.size(); ++id) {
        known.emplace(lts::label_key(lts::unmarked(ours[id])), ours[id].direction);
    }
    for (lts::LabelId id = 0; id < theirs.size(); ++id) {
        const lts::Label label = restoration.apply(theirs[id]);
        const std::string key = lts::label_key(lts::unmarked(label));
        const bool is_input = label.direction == lts::Direction::input;
        if ((is_input || label.direction == lts::Direction::output) && !known.contains({key, label.direction}) &&
            known.contains({key, is_input ? lts::Direction::output : lts::Direction::input})) {
            return label.text;
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<bool> truths_of(const lts::System& system, std::span<const logic::Property> properties, Budget& budget) {
    Diagnostics unheard;
    const logic::Findings findings =
        logic::check(system, system, properties, budget, unheard, logic::Guesses::as_choices);
    std::vector<bool> truths;
    for (const logic::Result& result : findings.results) {
        if (!result.holds) {
            throw Stopped(
                findings.extent.stopped.value_or("because " + in_quotes(result.property->name) + " was not decided"));
        }
        truths.push_back(*result.holds);
    }
    return truths;
}

Reference::Reference(const notations::Model& model, std::span<const logic::Property> properties, Budget& budget)
    : budget_(budget), model_{.semantics = model.semantics, .system = model.semantics}, properties_(properties) {
    if (model.kernel || model.language) {  // the compiled engine finds out far sooner
        too_large_ = testing::try_to_store(*model.system, budget,
                                           [&](Budget& limited) { explore::Search(*model.system, limited).finish(); });
    }
    if (too_large_) {
        model_.kernel = model.chart ? nullptr : model.kernel;  // for its branches
        return;
    }
    search_.emplace(*model.semantics, budget, std::vector<explore::Goal>(), explore::Keep::graph).finish();
    model_.graph = std::make_shared<const lts::Graph>(search_->take_graph());
}

void Reference::require_stored() const {
    if (too_large_) {
        throw Stopped(*too_large_ + "; this judge needs them all, and --max-states allows more");
    }
}

std::vector<lts::LabelId> Reference::pending(lts::StateId state) const {
    std::vector<lts::LabelId> labels;
    for (auto edges = graph().edges(state);
         !edges.empty() && graph().labels()[edges.front().label].direction == lts::Direction::output;
         edges = graph().edges(edges.front().target)) {
        labels.push_back(edges.front().label);
    }
    return labels;
}

Judgement Reference::with_all_variables(const generate::Job* job,
                                        const std::function<Judgement(const Reference&)>& judge) {
    if (job == nullptr) {
        return {std::nullopt, "the model has no variables to hold those of the artifact against"};
    }
    if (!unhidden_ && !generate::is_handler(job->model)) {
        const auto kernel = std::make_shared<kernel::Model>(job->model);
        kernel->hidden = 0;
        auto whole = std::make_unique<Reference>(notations::Model{.semantics = kernel::interpret(kernel)},
                                                 std::span<const logic::Property>(), budget_);
        if (Judgement lowering = compare(whole->model(), equivalence::Relation::strong, {});
            lowering.verdict != Verdict::pass) {
            lowering.detail = "the model's lowering is wrong: " + lowering.detail;
            return lowering;
        }
        unhidden_ = std::move(whole);
    }
    return judge(unhidden_ ? *unhidden_ : *this);
}

Judgement Reference::compare(const notations::Model& artifact, equivalence::Relation relation,
                             const lts::Relabelling& restoration) const {
    Diagnostics unheard;
    const equivalence::Comparison comparison =
        equivalence::compare(model_, artifact, {relation, restoration, false}, budget_, unheard);
    if (comparison.holds) {
        if (const auto label = reversed_label(graph().labels(), artifact.system->signature().labels, restoration)) {
            return {Verdict::fail, in_quotes(*label) + " is an input in one and an output in the other"};
        }
        return {Verdict::pass, fmt::format("{} bisimilar on all {}",
                                           relation == equivalence::Relation::strong ? "strongly" : "branching",
                                           counted(graph().states(), "state"))};
    }
    Judgement judgement{Verdict::fail, "it has the model's traces, but chooses differently", {}, comparison.formula};
    if (const auto& difference = comparison.difference) {
        judgement.trace = difference->trace;
        const bool is_missing = difference->side == equivalence::left;
        judgement.detail =
            fmt::format("only the {} can do {}", is_missing ? "model" : "artifact", in_quotes(judgement.trace.back()));
        if (!difference->allowed.empty()) {
            judgement.detail += fmt::format(", where the {} has {}", is_missing ? "artifact" : "model",
                                            printable(listed(difference->allowed, "or")));
        }
    }
    return judgement;
}

Judgement Reference::test(const std::vector<std::string>& words, const lts::Relabelling& restoration) const {
    if (restoration.empty()) {
        return test(model_, words, {});
    }
    lts::Relabelling respelling;
    for (const auto& [theirs, ours] : restoration.renamed) {
        respelling.renamed[ours] = theirs;
    }
    const std::shared_ptr<const lts::System> system = lts::relabelled(model_.semantics, respelling);
    return test({.semantics = system, .system = system}, words, {});
}

const Promises& Reference::promises() {
    if (!promises_) {
        promises_ = promises_for(graph(), budget_);
    }
    return *promises_;
}

Judgement Reference::test_promises(const std::string& program) {
    return test(promises().specification, {program}, ", refusals included");
}

Judgement Reference::test(const notations::Model& specification, const std::vector<std::string>& words,
                          std::string_view remark) const {
    testing::TestPlan plan{
        .connection = {.sync = true, .startup = std::chrono::minutes(1), .answer = std::chrono::minutes(1)}};
    if (too_large_) {
        plan.is_sample = true;
        plan.measure = testing::measure_on_text(specification);
    }
    for (const std::string& word : words) {
        plan.connection.command += shell_word(word) + " ";
    }
    Diagnostics unheard;
    const testing::TestOutcome outcome = testing::test(specification, plan, budget_, unheard);
    if (outcome.verdict() == Verdict::inconclusive) {
        throw Stopped(outcome.stopped.value_or(""));
    }
    if (outcome.findings.empty()) {
        const auto [measure, covered, total, gaps] = outcome.coverage;
        return {Verdict::pass,
                too_large_
                    ? fmt::format("a sample of {}, which took {} of {} {}", counted(outcome.inputs, "input"),
                                  format_count(covered), format_count(total), name_of(measure))
                    : fmt::format("took {} of {}{}", format_count(covered), counted(total, "transition"), remark)};
    }
    const testing::Failure& failure = outcome.findings.front().failure;
    return {Verdict::fail,
            fmt::format("expected {}, but {}", printable(listed(failure.expected, "or")),
                        failure.fault.empty() ? "got " + in_quotes(failure.trace.back()) : "it " + failure.fault),
            failure.trace, std::nullopt, failure.error_output};
}

void Reference::compare_claims(Judgement& judgement, std::span<const generate::Artifact::Claim> claims,
                               const std::function<bool(const generate::Artifact::Claim&)>& decide) {
    if (judgement.verdict != Verdict::pass || claims.empty()) {
        return;
    }
    if (truths_.empty()) {
        truths_ = truths_of(*model_.semantics, properties_, budget_);
    }
    for (const generate::Artifact::Claim& claim : claims) {
        const bool truth = truths_[claim.property - properties_.data()];
        if ((decide(claim) != claim.is_negated) != truth) {
            judgement = {Verdict::fail, fmt::format("the property {} {} in the model, but not in the artifact",
                                                    in_quotes(claim.property->name), truth ? "holds" : "fails")};
            return;
        }
    }
    judgement.detail +=
        fmt::format("; has {} of {} properties, with the same verdicts", claims.size(), properties_.size());
}

}  // namespace lockstep::crosscheck
