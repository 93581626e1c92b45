#include "temporal.hpp"

#include <gtest/gtest.h>

#include <array>

#include "harness.hpp"
#include "lasso.hpp"
#include "shortest.hpp"
#include "temporal_twin.hpp"

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;

Temporal negation(const Temporal& p) { return {Op::not_, {p}}; }
Temporal both(const Temporal& p, const Temporal& q) { return {Op::and_, {p, q}}; }
Temporal implies(const Temporal& p, const Temporal& q) { return {Op::implies, {p, q}}; }

/// A temporal operator, which in CTL is over all paths.
Temporal over(Logic logic, Op op, std::vector<Temporal> operands) {
    return {op, std::move(operands), logic == Logic::ctl ? Temporal::Paths::all : Temporal::Paths::this_one};
}

void expect_refutation(Logic logic, const Temporal& formula, const Fairness& fairness, const Space& space,
                       const logic::Result& result) {
    if (result.loop) {
        const Positions lasso = only_path(space, *result.run, result.loop);
        EXPECT_TRUE(is_fair_lasso(fairness, lasso));
        EXPECT_FALSE(logic == Logic::ltl && holds_on_lasso(formula, lasso));
    } else if (logic == Logic::ltl) {
        const Positions paths = continuations(space, *result.run);
        EXPECT_FALSE(holds(logic, formula, fairness, paths)) << "no fair path that starts with the trace fails";
        EXPECT_TRUE(holds(logic, negation(formula), fairness, paths)) << "the trace does not settle the failure";
    }
}

/// `text` stands for the formula.
Claim claim_of(const std::string& text, Logic logic, const Temporal& formula, const Fairness& fairness,
               const Space& space, Random& random) {
    return {text + print(fairness, space, random), holds(logic, formula, fairness, all_paths(space)),
            [=, &space](const logic::Result& result) { expect_refutation(logic, formula, fairness, space, result); }};
}

Claim claim_of(Logic logic, const Temporal& formula, const Fairness& fairness, const Space& space, Random& random) {
    const std::string text = (logic == Logic::ltl ? "ltl " : "ctl ") + print(formula, space, random);
    return claim_of(text, logic, formula, fairness, space, random);
}

DrawClaim any_formula(Logic logic) {
    return [logic](const Subject& subject, Random& random) {
        const Space& space = subject.space;
        const Temporal formula = random_formula(logic, space, random, random.between(1, logic == Logic::ltl ? 6 : 8));
        const Fairness fairness = random.percent(50) ? random_fairness(space, random) : Fairness{};
        return claim_of(logic, formula, fairness, space, random);
    };
}

/// The verdict of a random formula seldom depends on its assumptions, and that of these often does.
Claim fair_liveness(const Subject& subject, Random& random) {
    const Space& space = subject.space;
    const Logic logic = random.percent(60) ? Logic::ltl : Logic::ctl;
    const Fairness fairness = random_fairness(space, random);
    const Temporal p = random_condition(space, random);
    const Temporal q = random.percent(40) ? random.pick(fairness).goal : random_condition(space, random);
    const Temporal some_time = over(logic, Op::eventually, {q});
    const std::array formulas{some_time, over(logic, Op::always, {some_time}),
                              over(logic, Op::always, {implies(p, some_time)}),
                              over(logic, Op::eventually, {over(logic, Op::always, {p})})};
    return claim_of(logic, random.pick(formulas), fairness, space, random);
}

Claim safety(const Subject& subject, Random& random) {
    const Space& space = subject.space;
    const Logic logic = random.percent(50) ? Logic::ltl : Logic::ctl;
    const Temporal p = random_condition(space, random);
    const Temporal q = random_literal(space, random);
    const Temporal r = negation(random_event(space, random));
    const auto always = [&](const Temporal& inner) { return over(logic, Op::always, {inner}); };
    const std::array formulas{always(p), always(implies(p, always(random.percent(50) ? q : r))),
                              always(implies(p, over(logic, Op::next, {random.percent(50) ? q : r}))),
                              over(logic, Op::weak_until, {random.percent(50) ? p : r, q}),
                              always(implies(p, over(logic, Op::weak_until, {r, q})))};
    const Temporal& formula = random.pick(formulas);
    Claim claim = claim_of(logic, formula, {}, space, random);
    claim.judge_failure = [&space, formula](const logic::Result& result) {
        const std::optional<std::size_t> fewest = steps_to_violate(formula, all_paths(space));
        expect_finite_trace(result, fewest);
        EXPECT_EQ(steps_to_violate(formula, only_path(space, *result.run, std::nullopt)), fewest);
    };
    return claim;
}

Claim pattern(const Subject& subject, Random& random) {
    const Space& space = subject.space;
    const Temporal p = random_condition(space, random);
    const Temporal q = random_condition(space, random);
    const Temporal r = random_condition(space, random);
    const Temporal with_action = implies(random_event(space, random), p);
    const std::string p_text = print(p, space, random);
    const std::string q_text = print(q, space, random);
    const std::string between =
        p_text + " between " + (q.is_atom() ? q_text : "(" + q_text + ")") + " and " + print(r, space, random);
    const auto always = [](const Temporal& inner) { return Temporal{Op::always, {inner}}; };
    const auto unless = [](const Temporal& hold, const Temporal& end) { return Temporal{Op::weak_until, {hold, end}}; };

    struct Pattern {
        std::string text;
        Temporal formula;
        Logic logic = Logic::ltl;
    };
    const std::vector<Pattern> patterns{
        {"always " + print(with_action, space, random), always(with_action)},
        {"never " + p_text, always(negation(p))},
        {"eventually " + p_text, {Op::eventually, {p}}},
        {p_text + " precedes " + q_text, unless(negation(q), p)},
        {p_text + " leads to " + q_text, always(implies(p, {Op::eventually, {q}}))},
        {"always " + between, always(implies(q, unless(p, r)))},
        {"never " + between, always(implies(q, unless(negation(p), r)))},
        {"eventually " + between, always(implies(both(q, negation(r)), unless(negation(r), both(p, negation(r)))))},
        {"recoverable " + p_text, over(Logic::ctl, Op::always, {{Op::eventually, {p}, Temporal::Paths::some}}),
         Logic::ctl},
    };
    const Pattern& chosen = random.pick(patterns);
    const Fairness fairness = random.percent(30) ? random_fairness(space, random) : Fairness{};
    return claim_of(chosen.text, chosen.logic, chosen.formula, fairness, space, random);
}

TEST(TemporalTwin, LtlAgreesOnGraphs) { expect_twins_agree(1500, small_graph, any_formula(Logic::ltl)); }
TEST(TemporalTwin, LtlAgreesOnPedalModels) { expect_twins_agree(150, small_pedal, any_formula(Logic::ltl)); }
TEST(TemporalTwin, CtlAgreesOnGraphs) { expect_twins_agree(2000, small_graph, any_formula(Logic::ctl)); }
TEST(TemporalTwin, CtlAgreesOnPedalModels) { expect_twins_agree(200, small_pedal, any_formula(Logic::ctl)); }
TEST(TemporalTwin, FairnessAgreesOnGraphs) { expect_twins_agree(2000, small_graph, fair_liveness); }
TEST(TemporalTwin, FairnessAgreesOnPedalModels) { expect_twins_agree(200, small_pedal, fair_liveness); }
TEST(TemporalTwin, PatternsAgreeOnGraphs) { expect_twins_agree(1500, small_graph, pattern); }
TEST(TemporalTwin, PatternsAgreeOnPedalModels) { expect_twins_agree(150, small_pedal, pattern); }
TEST(TemporalTwin, SafetyTracesInGraphsAreShortest) { expect_twins_agree(1500, small_graph, safety); }
TEST(TemporalTwin, SafetyTracesInPedalModelsAreShortest) { expect_twins_agree(200, small_pedal, safety); }

}  // namespace
}  // namespace lockstep::twin
