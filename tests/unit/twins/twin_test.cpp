// The twins against each other, so that a mistake in one of them is not taken for a mistake in a checker.

#include <gtest/gtest.h>

#include "lasso.hpp"
#include "mu.hpp"
#include "subjects.hpp"
#include "temporal_twin.hpp"

namespace lockstep::twin {
namespace {

/// Walks at random until it deadlocks or closes a loop.
Positions random_lasso(const Subject& subject, Random& random) {
    lts::Walker walker(*subject.model.semantics);
    lts::Run run{subject.model.semantics->initial()};
    for (auto moves = walker.moves(run.last()); !moves.empty(); moves = walker.moves(run.last())) {
        run.moves.push_back(random.pick(moves));
        const std::size_t loop = random.below(run.moves.size());
        if (run.after(loop) == run.last()) {
            return only_path(subject.space, run, loop);
        }
    }
    return only_path(subject.space, run, std::nullopt);
}

TEST(Twins, TableauFixedPointsAndDefinitionAgreeOnALasso) {
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Random random(seed);
        const Subject subject = small_graph(random);
        const Positions lasso = random_lasso(subject, random);
        const Fairness fairness = random_fairness(subject.space, random);
        // On one path, `A` and `E` add nothing.
        const Temporal formula = random_formula(Logic::ctl, subject.space, random, random.between(1, 5));
        const bool is_true = holds_on_lasso(formula, lasso);
        ASSERT_EQ(holds(Logic::ltl, formula, fairness, lasso), is_true || !is_fair_lasso(fairness, lasso)) << seed;
        ASSERT_EQ(holds(Logic::ctl, formula, {}, lasso), is_true) << seed;
    }
}

TEST(Twins, AllThreeAgreeThatAnActionRecurs) {
    using Op = Mu::Op;
    const Mu tau{.op = Op::action, .name = "tau"};
    const Mu on_tau{Op::box, {tau, {.op = Op::call, .name = "X"}}};
    const Mu on_others{Op::box, {{Op::not_, {tau}}, {.op = Op::call, .name = "Y"}}};
    const Mu alive{Op::diamond, {{Op::true_}, {Op::true_}}};
    const Mu mu{Op::nu, {{Op::mu, {{Op::and_, {alive, {Op::and_, {on_tau, on_others}}}}}, "Y"}}, "X"};

    const Temporal event{.op = Temporal::Op::event, .events = {Event{{"tau"}}}};
    const Temporal some_time{Temporal::Op::eventually, {event}, Temporal::Paths::all};
    const Temporal recurs{Temporal::Op::always, {some_time}, Temporal::Paths::all};

    std::size_t held = 0;
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
        Random random(seed);
        const Space space = small_graph(random).space;
        const bool is_true = states_where(mu, space)[0];
        ASSERT_EQ(holds(Logic::ltl, recurs, {}, all_paths(space)), is_true) << seed;
        ASSERT_EQ(holds(Logic::ctl, recurs, {}, all_paths(space)), is_true) << seed;
        held += is_true ? 1 : 0;
    }
    EXPECT_GT(held, 10);
}

}  // namespace
}  // namespace lockstep::twin
