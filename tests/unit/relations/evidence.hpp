#pragma once

#include <gtest/gtest.h>

#include "equivalence/compare.hpp"
#include "samples.hpp"
#include "twins/harness.hpp"

/// Judges the evidence for a failed comparison.
namespace lockstep::relations {

inline std::set<Action> actions_of(const std::vector<std::string>& texts) {
    std::set<Action> actions;
    for (const std::string& text : texts) {
        actions.insert(action_of(text));
    }
    return actions;
}

inline void expect_formula_separates(const std::string& formula, const Lts& left, const Lts& right) {
    const auto holds_in = [&](const Lts& lts) {
        return twin::results_of(model_with_all_labels(lts), {"mcf " + formula}).at(0).holds;
    };
    EXPECT_EQ(holds_in(left), std::optional(true)) << formula;
    EXPECT_EQ(holds_in(right), std::optional(false)) << formula;
}

/// The run is a path of the model, and shows the first `length` labels of the trace.
inline void expect_run_follows(Relation relation, const lts::Run& run, const notations::Model& model, const Lts& lts,
                               lts::Trace trace, std::size_t length) {
    ASSERT_EQ(run.initial, model.semantics->initial());
    lts::Trace shown = lts::trace_of(run, model.semantics->signature().labels);
    for (std::size_t i = 0; i < shown.size(); ++i) {
        ASSERT_TRUE(lts.at(run.after(i)[0]).contains({action_of(shown[i]), run.after(i + 1)[0]})) << "move " << i;
    }
    if (!is_strong(relation)) {
        std::erase(shown, "tau");
    }
    trace.resize(length);
    std::erase(trace, "delta");
    EXPECT_EQ(shown, trace);
}

/// `relation` is one of those that are decided by traces.
inline void expect_real_difference(Relation relation, const equivalence::TraceDifference& difference,
                                   const std::array<Lts, 2>& sides, const std::array<notations::Model, 2>& models) {
    using Ending = equivalence::TraceDifference::Ending;
    SCOPED_TRACE(testing::PrintToString(difference.trace));
    const bool divergences = relation == Relation::failures_divergences;
    const std::vector<Action> observable = observations(relation);
    std::array now{start(relation, sides[0]), start(relation, sides[1])};
    std::array<States, 2> before;
    ASSERT_FALSE(divergences && can_diverge(sides[1], now[1]));
    for (const std::string& label : difference.trace) {
        ASSERT_EQ(std::ranges::count(observable, action_of(label)), 1) << label;
        before = now;
        now = {after(relation, sides[0], now[0], action_of(label)),
               after(relation, sides[1], now[1], action_of(label))};
        ASSERT_FALSE(divergences && can_diverge(sides[1], now[1]));
    }

    const std::size_t own = difference.side;
    const std::size_t other = 1 - own;
    ASSERT_TRUE(is_equivalence(relation) || difference.side == equivalence::left);
    ASSERT_FALSE(now[own].empty());
    ASSERT_EQ(now[other].empty(), difference.ending == Ending::step);
    if (difference.ending == Ending::step) {
        ASSERT_FALSE(before[other].empty());
        const auto counts = [&](Action action) { return relation != Relation::ioco || !is_input(action); };
        EXPECT_TRUE(counts(action_of(difference.trace.back())));
        std::set<Action> allowed;
        for (const Action action : observable) {
            if (counts(action) && !after(relation, sides[other], before[other], action).empty()) {
                allowed.insert(action);
            }
        }
        EXPECT_EQ(actions_of(difference.allowed), allowed);
    } else if (difference.ending == Ending::refusal) {
        EXPECT_TRUE(divergences || relation == Relation::failures);
        EXPECT_TRUE(can_refuse(sides[0], now[0], actions_of(difference.refused)));
        EXPECT_FALSE(can_refuse(sides[1], now[1], actions_of(difference.refused)));
    } else {
        EXPECT_TRUE(divergences);
        EXPECT_TRUE(can_diverge(sides[0], now[0]));
    }
    for (const std::size_t side : {own, other}) {
        const std::size_t length = difference.trace.size() - (now[side].empty() ? 1 : 0);
        expect_run_follows(relation, difference.runs[side], models[side], sides[side], difference.trace, length);
    }
}

}  // namespace lockstep::relations
