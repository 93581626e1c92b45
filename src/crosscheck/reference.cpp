#include "crosscheck/reference.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "equivalence/compare.hpp"
#include "logic/check.hpp"
#include "testing/tester.hpp"

namespace lockstep::crosscheck {

std::vector<bool> truths_of(const lts::System& system, std::span<const logic::Property> properties, Budget& budget) {
    Diagnostics unheard;
    const logic::Findings findings = logic::check(system, system, properties, budget, unheard);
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
    : budget_(budget), search_(*model.semantics, budget, {}, explore::Keep::graph), properties_(properties) {
    search_.finish();
    model_ = {.semantics = model.semantics,
              .system = model.semantics,
              .graph = std::make_shared<const lts::Graph>(search_.take_graph())};
}

Judgement Reference::compare(const notations::Model& artifact, equivalence::Relation relation,
                             const lts::Relabelling& restoration) const {
    Diagnostics unheard;
    const equivalence::Comparison comparison =
        equivalence::compare(model_, artifact, {relation, restoration, false}, budget_, unheard);
    if (comparison.holds) {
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
    testing::TestPlan plan{
        .connection = {.sync = true, .startup = std::chrono::minutes(1), .answer = std::chrono::minutes(1)}};
    for (const std::string& word : words) {
        plan.connection.command += shell_word(word) + " ";
    }
    notations::Model specification = model_;
    if (!restoration.empty()) {
        lts::Relabelling respelling;
        for (const auto& [theirs, ours] : restoration.renamed) {
            respelling.renamed[ours] = theirs;
        }
        const std::shared_ptr<const lts::System> system = lts::relabelled(model_.semantics, respelling);
        specification = {.semantics = system, .system = system};
    }
    Diagnostics unheard;
    const testing::TestOutcome outcome = testing::test(specification, plan, budget_, unheard);
    if (outcome.verdict() == Verdict::inconclusive) {
        throw Stopped(outcome.stopped.value_or(""));
    }
    if (outcome.findings.empty()) {
        return {Verdict::pass, fmt::format("took {} of {}", format_count(outcome.coverage.covered),
                                           counted(outcome.coverage.total, "transition"))};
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
    judgement.detail += fmt::format("; agrees on {} of {} properties", claims.size(), properties_.size());
}

}  // namespace lockstep::crosscheck
