#include "symbolic/smt/bounded.hpp"

#include <array>

namespace lockstep::symbolic::smt {
namespace {

/// Has the run go on past a moment at which it misses the goal.
void pass(Unrolling& unrolling, std::size_t moment, Goal goal, const Circuit::Cone& cone) {
    unrolling.solver.add({-unrolling.at(moment, goal.gate)});
    unrolling.require(moment, goal.meanwhile);
    unrolling.require(moment + 1, cone.facts);
}

}  // namespace

std::optional<Stimulus> BoundedSearch::advance() {
    const std::optional<bool> is_reached = unrolling_.solver.attempt(std::array{unrolling_.at(cleared_, goal_.gate)});
    if (is_reached == true) {
        Stimulus stimulus;
        while (stimulus.size() <= cleared_) {
            stimulus.push_back(unrolling_.true_among(stimulus.size(), cone_.inputs));
        }
        return stimulus;
    }
    if (is_reached == false) {
        skip_to(cleared_ + 1);
    }
    return std::nullopt;
}

void BoundedSearch::skip_to(std::size_t steps) {
    while (cleared_ < steps) {
        pass(unrolling_, cleared_++, goal_, cone_);
    }
}

Induction::Induction(Context& context, const Circuit& circuit, Goal goal, const Circuit::Cone& cone)
    : goal_(goal), cone_(cone), unrolling_(context, circuit, Unrolling::Start::anywhere) {
    unrolling_.require(0, cone.facts);
}

void Induction::advance() {
    const std::optional<bool> is_reached = unrolling_.solver.attempt(std::array{unrolling_.at(k_, goal_.gate)});
    has_succeeded_ = is_reached == false;
    if (is_reached == true) {
        pass(unrolling_, k_++, goal_, cone_);
    }
}

}  // namespace lockstep::symbolic::smt
