#pragma once

#include "base/budget.hpp"
#include "logic/space.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic::temporal {

/// Searches the product with an automaton for the formula's negation: breadth first for a finite violation, and then
/// for a fair accepting cycle.
Decision decide_ltl(const Claim& claim, const Space& space, Evidence evidence, Budget& budget);

/// Plays the formula's fixed points as a game on the positions. Fair cycles are found beforehand, and are atoms in it.
Decision decide_ctl(const Claim& claim, const Space& space, Evidence evidence, Budget& budget);

/// Whether the path is fair and violates the LTL formula, or if it is finite, violates it however it goes on.
/// This evaluates the formula on the path directly, without an automaton.
bool violates_ltl(const Claim& claim, const Space& space, const Path& path);

}  // namespace lockstep::logic::temporal
