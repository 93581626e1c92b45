#pragma once

#include "base/budget.hpp"
#include "logic/mcf/syntax.hpp"
#include "logic/space.hpp"

namespace lockstep::logic::mcf {

/// Plays a checked formula as a parity game, following its data further each time that this leaves it undecided.
Decision decide(const Node& formula, const Space& space, Evidence evidence, Budget& budget);

}  // namespace lockstep::logic::mcf
