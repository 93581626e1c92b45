#pragma once

#include "positions.hpp"
#include "temporal.hpp"

namespace lockstep::twin {

/// CTL by fixed points, and LTL by a tableau over the subsets of its temporal subformulas.
bool holds(Logic logic, const Temporal& formula, const Fairness& fairness, const Positions& positions);

}  // namespace lockstep::twin
