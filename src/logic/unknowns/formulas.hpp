#pragma once

#include "base/budget.hpp"
#include "logic/findings.hpp"
#include "logic/unknowns/doubts.hpp"

namespace lockstep::logic {

/// A temporal property has a verdict if the states before any guess decide it; or if it speaks only of all paths and
/// holds of the over-approximation; or if it speaks only of some paths and fails there.
Result decide_formula(const Property& property, const Space& space, const Doubts& doubts, const lts::System& semantics,
                      Budget& budget);

}  // namespace lockstep::logic
