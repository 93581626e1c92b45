#include <gtest/gtest.h>

#include "harness.hpp"

namespace lockstep::twin {
namespace {

constexpr lts::StateId length = 1'000'000;

/// Steps `a` lead through all states. From the last, `b` leads back to the state `back`.
notations::Model chain(lts::StateId back) {
    lts::Alphabet labels;
    const lts::LabelId a = labels.add({"a"});
    const lts::LabelId b = labels.add({"b"});
    auto graph = std::make_shared<lts::Graph>(labels, length);
    for (lts::StateId target = 1; target < length; ++target) {
        graph->expand_next(1)[0] = {a, target};
    }
    graph->expand_next(1)[0] = {b, back};
    return model_of(graph);
}

void expect_decided(lts::StateId back, const std::string& holding, const std::string& failing) {
    const std::vector<logic::Result> results = results_of(chain(back), {holding, failing});
    EXPECT_EQ(results.at(0).holds, std::optional(true));
    EXPECT_EQ(results.at(1).holds, std::optional(false));
    ASSERT_TRUE(results.at(1).run);
    EXPECT_GE(results.at(1).run->moves.size(), length);
}

TEST(LongChain, LtlDoesNotOverflowTheStack) { expect_decided(length - 1, "ltl F G b", "ltl G F a"); }
TEST(LongChain, CtlDoesNotOverflowTheStack) { expect_decided(length - 1, "ctl AF EG b", "ctl AG not b"); }

TEST(LongChain, TheMuCalculusDoesNotOverflowTheStack) {
    expect_decided(length - 1, "mcf mu X . [!b]X && <true>true", "mcf [true*.b]false");
}

TEST(LongCycle, FairLtlDoesNotOverflowTheStack) {
    expect_decided(0, "a leads to b assuming weak b", "ltl F G a assuming strong b");
}

TEST(LongCycle, FairCtlDoesNotOverflowTheStack) {
    expect_decided(0, "ctl AG EF b assuming strong b", "ctl AF deadlock assuming often b");
}

TEST(LongCycle, AlternationDoesNotOverflowTheStack) {
    expect_decided(0, "mcf nu X . mu Y . <b>X || <a>Y", "mcf mu X . nu Y . [b]X && [a]Y");
}

}  // namespace
}  // namespace lockstep::twin
