#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>

#include "harness.hpp"

namespace lockstep::twin {
namespace {

using Texts = std::vector<std::string>;

/// The properties of one group say the same about any actions {0}, {1} and {2}.
const std::vector<Texts> groups{
    {"never {0}", "always not {0}", "ltl G not {0}", "ctl AG not {0}", "mcf [true*.{0}]false"},
    {"eventually {0}", "ltl F {0}", "ctl AF {0}", "mcf mu X . [!{0}]X && <true>true"},
    {"{0} precedes {1}", "ltl not {1} W {0}", "ctl A[not {1} W {0}]", "mcf [(!{0})*.({1} && !{0})]false"},
    {"{0} leads to {1}", "ltl G ({0} -> F {1})", "ctl AG ({0} -> AF {1})",
     "mcf [true*.({0} && !{1})] mu X . ([!{1}]X && <true>true)"},
    {"always {0} or {1} between {1} and {2}", "ltl G ({1} -> ({0} or {1}) W {2})",
     "ctl AG ({1} -> A[({0} or {1}) W {2}])",
     "mcf [true*.({1} && !{2}).(!{2})*](<true>true && [!({0} || {1} || {2})]false)"},
    {"never {0} between {1} and {2}", "ltl G ({1} -> not {0} W {2})", "ctl AG ({1} -> A[not {0} W {2}])",
     "mcf [true*.(({0} && {1} && !{2}) + ({1} && !{2}).(!{2})*.({0} && !{2}))]false"},
    {"eventually {0} between {1} and {2}", "ltl G ({1} and not {2} -> not {2} W ({0} and not {2}))",
     "ctl AG ({1} and not {2} -> A[not {2} W ({0} and not {2})])",
     "mcf [true*.({1} && !{0} && !{2}).(!{0} && !{2})*.{2}]false"},
    {"recoverable {0}", "ctl AG EF {0}", "mcf <true*.{0}>true && [true*](<true>true && [!{0}]<true*.{0}>true)"},
    {"no deadlock", "never deadlock", "ltl G not deadlock", "ctl AG not deadlock", "mcf [true*]<true>true"},
    {"ltl G ({0} -> X {1})", "ctl AG ({0} -> AX {1})", "mcf [true*.{0}]([!{1}]false && <true>true)"},
    {"ltl G ({0} -> enabled({1}))", "ctl AG ({0} -> EX {1})", "mcf [true*.{0}]<{1}>true"},
    {"ctl EF ({0} and EX {1})", "mcf <true*.{0}.{1}>true"},
    {"ctl EG not {0}", "mcf nu X . <!{0}>X || [true]false"},
    {"ltl G F {0}", "ctl AG AF {0}", "mcf nu X . mu Y . [{0}]X && [!{0}]Y && <true>true"},
    {"ltl F G not {0}", "ltl F deadlock assuming often {0}", "ctl AF deadlock assuming often {0}",
     "mcf mu X . nu Y . [{0}]X && [!{0}]Y"},
    {"ltl G F {0} -> G F {1}", "ltl G F ({1} or deadlock) assuming often {0}",
     "ctl AG AF ({1} or deadlock) assuming often {0}", "mcf !<true*> nu X . mu Y . (<{0} && !{1}>X || <!{1}>Y)"},
    {"eventually {0} assuming strong {1}", "ltl (G F enabled({1}) -> G F {1}) -> F {0}",
     "ctl AF {0} assuming strong {1}", "ltl F {0} assuming often {1} if often enabled({1})"},
};

/// Fills in actions that the graph mostly has.
Texts instance_of(const Texts& group, const Space& space, Random& random) {
    std::array<std::string, 3> actions;
    for (std::string& text : actions) {
        const Action& action =
            (random.percent(50) ? random.pick(space.labels) : random_label(space, random)).actions[0];
        text = lts::spell_label(action.name, action.arguments);
    }
    Texts texts;
    for (const std::string& text : group) {
        texts.push_back(fmt::format(fmt::runtime(text), actions[0], actions[1], actions[2]));
    }
    return texts;
}

/// Expects one verdict for all, and returns it.
bool common_verdict(const Subject& subject, const Texts& texts, const Limits& limits = {}) {
    SCOPED_TRACE(subject.text + "\n" + texts[0]);
    const std::vector<logic::Result> results = results_of(subject.model, texts, limits);
    const bool holds = results.at(0).holds.value_or(false);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        SCOPED_TRACE(texts[i]);
        EXPECT_EQ(results.at(i).holds, std::optional(holds)) << results.at(i).reason;
        expect_real_evidence(subject.model, results.at(i));
    }
    return holds;
}

TEST(Logics, AgreeOnSmallGraphs) {
    constexpr std::size_t rounds = 150;
    for (const Texts& group : groups) {
        std::size_t held = 0;
        for (std::uint64_t seed = 0; seed < rounds; ++seed) {
            Random random(seed);
            const Subject subject = plain_graph(random);
            held += common_verdict(subject, instance_of(group, subject.space, random)) ? 1 : 0;
            ASSERT_FALSE(HasFailure());
        }
        EXPECT_GT(held, 0) << group[0];
        EXPECT_LT(held, rounds) << group[0];
    }
}

class LargeGraph : public testing::TestWithParam<std::size_t> {};

TEST_P(LargeGraph, LogicsAgree) {
    Random random(GetParam());
    const Subject subject = large_graph(random, GetParam());
    std::size_t held = 0;
    for (const Texts& group : groups) {
        const Texts texts = instance_of(group, subject.space, random);
        held += common_verdict(subject, texts, {.threads = random.percent(50) ? 1U : 2U}) ? 1 : 0;
    }
    EXPECT_GT(held, 0);
    EXPECT_LT(held, groups.size());
}

INSTANTIATE_TEST_SUITE_P(Logics, LargeGraph, testing::Values(5'000, 7'000, 9'000, 12'000, 20'000, 50'000));

/// Expects the right verdict or none under a limit that leaves out part of each graph, and both to occur.
void expect_limits_are_sound(std::size_t count, const DrawSubject& draw_subject) {
    std::size_t decided = 0;
    std::size_t undecided = 0;
    for (std::uint64_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
        Random random(seed);
        const Subject subject = draw_subject(random);
        for (const Texts& group : groups) {
            const Texts texts = instance_of(group, subject.space, random);
            const bool holds = common_verdict(subject, texts);
            const std::size_t limit = random.between(subject.space.size() / 2, subject.space.size() - 1);
            const std::vector<logic::Result> results = results_of(subject.model, texts, {.max_states = limit});
            for (std::size_t i = 0; i < texts.size(); ++i) {
                SCOPED_TRACE(fmt::format("{}\n{} within {} states", subject.text, texts[i], limit));
                EXPECT_EQ(results.at(i).holds.value_or(holds), holds);
                expect_real_evidence(subject.model, results.at(i));
                ++(results.at(i).holds ? decided : undecided);
            }
        }
    }
    EXPECT_GT(decided, 0);
    EXPECT_GT(undecided, 0);
}

TEST(Logics, ALimitOnASmallGraphGivesTheRightVerdictOrNone) { expect_limits_are_sound(80, plain_graph); }

TEST(Logics, ALimitOnALargeGraphGivesTheRightVerdictOrNone) {
    expect_limits_are_sound(4, [](Random& random) { return large_graph(random, random.between(5'000, 15'000)); });
}

}  // namespace
}  // namespace lockstep::twin
