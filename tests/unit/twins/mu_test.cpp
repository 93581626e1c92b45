#include "mu.hpp"

#include <gtest/gtest.h>

#include "harness.hpp"
#include "shortest.hpp"

namespace lockstep::twin {
namespace {

Claim claim_of(const Mu& formula, const Space& space, Random& random) {
    const auto judge = [&space, formula](const logic::Result& result) {
        // A graph has no variables for `val` to read.
        if (result.branches && space.variables.empty()) {
            const Space part = space_of(*model_of(result.branches).semantics);
            EXPECT_FALSE(states_where(formula, part)[0]) << "the branches do not explain the failure";
        }
    };
    return {"mcf " + print(formula, space, random), states_where(formula, space)[0], judge};
}

Claim any_mu_formula(const Subject& subject, Random& random) {
    return claim_of(random_mu(subject.space, random, random.between(2, 9)), subject.space, random);
}

Claim alternation(const Subject& subject, Random& random) {
    return claim_of(random_alternation(subject.space, random), subject.space, random);
}

Claim mu_safety(const Subject& subject, Random& random) {
    const Space& space = subject.space;
    const Mu formula = random_safety(space, random);
    Claim claim = claim_of(formula, space, random);
    claim.judge_failure = [&space, formula](const logic::Result& result) {
        const std::optional<std::size_t> fewest = steps_to_violate(formula, space);
        expect_finite_trace(result, fewest);
        EXPECT_FALSE(result.loop);
        EXPECT_EQ(steps_to_violate(formula, line_of(space, *result.run)), fewest);
    };
    return claim;
}

TEST(MuTwin, AgreesOnGraphs) { expect_twins_agree(2000, small_graph, any_mu_formula); }
TEST(MuTwin, AgreesOnPedalModels) { expect_twins_agree(200, small_pedal, any_mu_formula); }
TEST(MuTwin, AgreesOnAlternationInGraphs) { expect_twins_agree(1000, small_graph, alternation); }
TEST(MuTwin, AgreesOnAlternationInPedalModels) { expect_twins_agree(100, small_pedal, alternation); }
TEST(MuTwin, SafetyTracesInGraphsAreShortest) { expect_twins_agree(1500, small_graph, mu_safety); }
TEST(MuTwin, SafetyTracesInPedalModelsAreShortest) { expect_twins_agree(200, small_pedal, mu_safety); }

}  // namespace
}  // namespace lockstep::twin
