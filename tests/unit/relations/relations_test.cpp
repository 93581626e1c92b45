#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

#include "equivalence/compare.hpp"
#include "equivalence/reduce.hpp"
#include "evidence.hpp"
#include "samples.hpp"
#include "support.hpp"

namespace lockstep::relations {
namespace {

using enum equivalence::Relation;
using equivalence::Comparison;
using Models = std::array<notations::Model, 2>;

constexpr std::array equivalences{strong, branching, divergence, weak, trace, weak_trace};
constexpr std::array all_relations{strong,
                                   branching,
                                   divergence,
                                   weak,
                                   trace,
                                   weak_trace,
                                   simulation,
                                   trace_inclusion,
                                   weak_trace_inclusion,
                                   failures,
                                   failures_divergences,
                                   ioco};
constexpr std::array shapes{Shape::dense, Shape::internal, Shape::deep};

Comparison compared(Relation relation, const Models& models, const Limits& limits = {},
                    const lts::Relabelling& relabelling = {}, bool on_the_fly = true) {
    Budget budget(limits);
    Diagnostics diagnostics;
    return equivalence::compare(
        models[0], models[1],
        {.relation = relation, .relabelling = relabelling, .outputs = {"c"}, .on_the_fly = on_the_fly}, budget,
        diagnostics);
}

Lts reduced(Relation relation, const notations::Model& model, const Limits& limits = {},
            const lts::Relabelling& relabelling = {}) {
    Budget budget(limits);
    const lts::Graph graph = equivalence::reduce(model, relation, relabelling, budget).graph;
    Lts lts = lts_of(graph);
    EXPECT_EQ(graph.transitions(), transitions_in(lts)) << "a transition comes twice";
    return lts;
}

/// The relation whose traces may explain a failure of this one.
Relation by_traces(Relation relation) {
    return !relates_states(relation) ? relation
           : relation == simulation  ? trace_inclusion
           : relation == strong      ? trace
                                     : weak_trace;
}

Lts hidden(Lts lts, Action action) {
    for (auto& edges : lts) {
        for (const auto& edge : std::exchange(edges, {})) {
            edges.emplace(edge.first == action ? tau : edge.first, edge.second);
        }
    }
    return lts;
}

/// Of two systems whose states are pairwise inequivalent.
void expect_isomorphic(const Lts& one, const Lts& other) {
    EXPECT_EQ(one.size(), other.size());
    EXPECT_EQ(transitions_in(one), transitions_in(other));
    EXPECT_TRUE(decide(strong, one, other)->holds) << aut_text(one) << aut_text(other);
}

void expect_least(Relation relation, const Lts& lts) {
    SCOPED_TRACE("reduced to\n" + aut_text(lts));
    const Matrix related = greatest(relates_states(relation) ? relation : strong, lts, lts);
    std::size_t reached = 1;
    for (std::size_t state = 0; state < lts.size(); ++state) {
        ASSERT_EQ(std::ranges::count(related[state], 1), 1) << "state " << state << " has an equivalent one";
        ASSERT_LT(state, reached) << "the numbering is not breadth first";
        std::set<Action> actions;
        for (const auto& edge : lts[state]) {
            reached = std::max(reached, edge.second + 1);
            ASSERT_TRUE(actions.insert(edge.first).second || relates_states(relation)) << "a choice in " << state;
            ASSERT_FALSE(relation == weak_trace && edge.first == tau);
            if (lts.size() <= 8) {
                Lts less = lts;
                less[state].erase(edge);
                ASSERT_FALSE(decide(relation, lts, less).value().holds) << "a needless step from " << state;
            }
        }
    }
}

class Sampled : public testing::TestWithParam<std::tuple<Relation, Shape>> {
  protected:
    /// Fewer for the large shape.
    std::size_t rounds(std::size_t count) const { return shape == Shape::deep ? count / 3 : count; }
    Models models_of(const Lts& left, const Lts& right) { return {model_of(left, random), model_of(right, random)}; }

    const Relation relation = std::get<0>(GetParam());
    const Shape shape = std::get<1>(GetParam());
    Random random{static_cast<std::uint64_t>(relation) * shapes.size() + static_cast<std::uint64_t>(shape)};
};

class Comparing : public Sampled {};
class Reducing : public Sampled {};

TEST_P(Comparing, AgreesWithTheTwinAndExplainsEachFailure) {
    std::array<std::size_t, 2> verdicts{};
    for (std::size_t round = 0; round < rounds(360) && !HasFailure(); ++round) {
        const auto [left, right] = draw_pair(shape, random);
        const std::optional<Answer> answer = decide(relation, left, right);
        if (!answer) {
            continue;
        }
        SCOPED_TRACE(aut_text(left) + aut_text(right));
        ++verdicts[answer->holds ? 1 : 0];
        const Models models = models_of(left, right);
        const Comparison comparison =
            compared(relation, models, test::with_threads(round % 10 == 0 ? 3 : 1), {}, round % 3 != 0);
        ASSERT_EQ(comparison.holds, answer->holds);
        ASSERT_EQ(comparison.formula.has_value(), !answer->holds && relates_states(relation))
            << comparison.why_no_formula;
        if (comparison.formula) {
            expect_formula_separates(*comparison.formula, left, right);
        } else {
            ASSERT_EQ(comparison.difference.has_value(), !answer->holds);
        }
        if (comparison.difference) {
            expect_real_difference(by_traces(relation), *comparison.difference, {left, right}, models);
            if (const std::optional<Answer> traces = decide(by_traces(relation), left, right)) {
                EXPECT_EQ(comparison.difference->trace.size(), traces->shortest);
            }
        }
    }
    EXPECT_GE(std::ranges::min(verdicts), rounds(360) / 12);
}

TEST_P(Comparing, HoldsOfSystemsThatAreEquivalentByConstruction) {
    for (std::size_t round = 0; round < rounds(90); ++round) {
        const Lts left = draw(shape, random);
        const Lts right = disguised(left, !is_strong(relation), random);
        if (const std::optional<Answer> answer = decide(relation, left, right)) {
            SCOPED_TRACE(aut_text(left) + aut_text(right));
            ASSERT_TRUE(answer->holds);
            ASSERT_TRUE(compared(relation, models_of(left, right)).holds);
            ASSERT_TRUE(compared(relation, models_of(right, left)).holds);
        }
    }
}

TEST_P(Comparing, HidingAgreesWithHidingBeforehand) {
    for (std::size_t round = 0; round < rounds(90) && !HasFailure(); ++round) {
        const auto [left, right] = draw_pair(shape, random);
        const auto [action, name] = random.pick(std::array{std::pair{a, "a"}, std::pair{x, "x"}, std::pair{c, "c"}});
        if (const std::optional<Answer> answer = decide(relation, hidden(left, action), hidden(right, action))) {
            SCOPED_TRACE(aut_text(left) + aut_text(right) + "hiding " + name);
            const Comparison comparison = compared(relation, models_of(left, right), {}, {.hidden = {name}});
            ASSERT_EQ(comparison.holds, answer->holds);
            if (!answer->holds && relates_states(relation)) {
                expect_formula_separates(comparison.formula.value(), hidden(left, action), hidden(right, action));
            } else if (!answer->holds) {
                EXPECT_EQ(comparison.difference.value().trace.size(), answer->shortest);
            }
        }
    }
}

TEST_P(Comparing, ALimitGivesTheRightVerdictOrStops) {
    std::size_t stopped = 0;
    for (std::size_t round = 0; round < rounds(120); ++round) {
        const auto [left, right] = draw_pair(shape, random);
        const Limits limits{.max_states = random.between(1, round % 2 == 0 ? left.size() : 4 * left.size())};
        if (const std::optional<Answer> answer = decide(relation, left, right)) {
            try {
                ASSERT_EQ(compared(relation, models_of(left, right), limits).holds, answer->holds)
                    << aut_text(left) << aut_text(right) << "at most " << *limits.max_states;
            } catch (const Stopped&) {
                ++stopped;
            }
        }
    }
    EXPECT_GT(stopped, 0U);
    EXPECT_LT(stopped, rounds(120));
}

TEST_P(Reducing, GivesTheLeastEquivalentSystemAndThenChangesNothing) {
    std::size_t judged = 0;
    for (std::size_t round = 0; round < rounds(240) && !HasFailure(); ++round) {
        const Lts lts = draw_pair(shape, random).first;
        if (!relates_states(relation) && !decide(relation, lts, lts)) {
            continue;
        }
        SCOPED_TRACE(aut_text(lts));
        ++judged;
        const Lts least = reduced(relation, model_of(lts, random), test::with_threads(round % 10 == 0 ? 3 : 1));
        ASSERT_TRUE(decide(relation, lts, least).value().holds) << aut_text(least);
        expect_least(relation, least);
        expect_isomorphic(reduced(relation, model_of(least, random)), least);
    }
    EXPECT_GE(judged, rounds(240) / 2);
}

TEST_P(Reducing, HidingAgreesWithHidingBeforehand) {
    for (std::size_t round = 0; round < rounds(120) && !HasFailure(); ++round) {
        const Lts lts = draw(shape, random);
        const Lts beforehand = hidden(lts, a);
        if (decide(by_traces(relation), beforehand, beforehand)) {
            SCOPED_TRACE(aut_text(lts));
            const Lts least = reduced(relation, model_of(lts, random), {}, {.hidden = {"a"}});
            expect_isomorphic(least, reduced(relation, model_of(beforehand, random)));
        }
    }
}

TEST(Relations, FinerOnesImplyCoarserOnes) {
    const std::vector<std::pair<Relation, Relation>> order{{strong, divergence},
                                                           {divergence, branching},
                                                           {branching, weak},
                                                           {weak, weak_trace},
                                                           {strong, trace},
                                                           {trace, weak_trace},
                                                           {trace, trace_inclusion},
                                                           {strong, simulation},
                                                           {simulation, trace_inclusion},
                                                           {trace_inclusion, weak_trace_inclusion},
                                                           {weak_trace, weak_trace_inclusion},
                                                           {divergence, failures},
                                                           {failures, weak_trace_inclusion},
                                                           {divergence, failures_divergences},
                                                           {divergence, ioco}};
    std::set<std::pair<Relation, Relation>> strict;
    Random random(1);
    for (std::size_t round = 0; round < 400; ++round) {
        const auto [left, right] = draw_pair(shapes[round % 2], random);
        const Models models{model_of(left, random), model_of(right, random)};
        std::set<Relation> holding;
        std::ranges::copy_if(all_relations, std::inserter(holding, holding.end()),
                             [&](Relation relation) { return compared(relation, models).holds; });
        for (const auto& [finer, coarser] : order) {
            ASSERT_LE(holding.contains(finer), holding.contains(coarser))
                << name_of(finer) << " without " << name_of(coarser) << "\n"
                << aut_text(left) << aut_text(right);
            if (holding.contains(finer) != holding.contains(coarser)) {
                strict.emplace(finer, coarser);
            }
        }
    }
    EXPECT_EQ(strict.size(), order.size());
}

constexpr std::size_t long_path = 200'000;

/// `length` steps, and then the last one.
notations::Model path(Action action, std::size_t length, Action last) {
    Lts lts(length + 2);
    for (std::size_t state = 0; state <= length; ++state) {
        lts[state].emplace(state < length ? action : last, state + 1);
    }
    return model_with_all_labels(lts);
}

class LongPaths : public testing::TestWithParam<Relation> {};

TEST_P(LongPaths, AChainIsToldApartByItsLastStep) {
    const Relation relation = GetParam();
    const notations::Model chain = path(a, long_path, x);
    EXPECT_TRUE(compared(relation, {chain, chain}).holds);
    const Comparison comparison = compared(relation, {chain, path(a, long_path, c)});
    EXPECT_FALSE(comparison.holds);
    if (!relates_states(relation)) {
        const bool sees_refusal = relation == failures || relation == failures_divergences;
        EXPECT_EQ(comparison.difference.value().trace.size(), sees_refusal ? long_path : long_path + 1);
    }
    if (is_equivalence(relation)) {
        EXPECT_EQ(reduced(relation, chain).size(), long_path + 2);
    }
}

TEST_P(LongPaths, InternalStepsCountOnlyForTheStrongRelations) {
    const Relation relation = GetParam();
    const notations::Model slow = path(tau, long_path, x);
    EXPECT_EQ(compared(relation, {slow, path(tau, 0, x)}).holds, !is_strong(relation));
    EXPECT_FALSE(compared(relation, {path(tau, 0, c), slow}).holds);
    if (is_equivalence(relation)) {
        EXPECT_EQ(reduced(relation, slow).size(), is_strong(relation) ? long_path + 2 : 2);
    }
}

std::string identifier(Relation relation) {
    std::string name(name_of(relation));
    std::ranges::replace(name, '-', '_');
    return name;
}

std::string sample_name(const testing::TestParamInfo<Sampled::ParamType>& info) {
    constexpr std::array suffixes{"_dense", "_internal", "_deep"};
    return identifier(std::get<0>(info.param)) + suffixes[static_cast<std::size_t>(std::get<1>(info.param))];
}

using testing::Combine;
using testing::ValuesIn;
INSTANTIATE_TEST_SUITE_P(Relations, Comparing, Combine(ValuesIn(all_relations), ValuesIn(shapes)), sample_name);
INSTANTIATE_TEST_SUITE_P(Relations, Reducing, Combine(ValuesIn(equivalences), ValuesIn(shapes)), sample_name);
INSTANTIATE_TEST_SUITE_P(Relations, LongPaths, ValuesIn(all_relations),
                         [](const auto& test) { return identifier(test.param); });

}  // namespace
}  // namespace lockstep::relations
