#pragma once

#include "positions.hpp"
#include "temporal.hpp"

namespace lockstep::twin {

// A lasso is what `only_path` returns for an endless run.

bool holds_on_lasso(const Temporal& formula, const Positions& lasso);
bool is_fair_lasso(const Fairness& fairness, const Positions& lasso);

}  // namespace lockstep::twin
