#pragma once

#include "base/budget.hpp"
#include "logic/findings.hpp"
#include "logic/unknowns/doubts.hpp"

namespace lockstep::logic {

/// The quantifiers that a formula has once its negations are pushed down.
struct Reach {
    bool speaks_of_all = false;
    bool speaks_of_some = false;
};

Reach reach_of(const Property& property);

/// The temporal property of the states after the first step.
Property postponed(Property property);

/// A temporal property has a verdict if the states before any guess decide it; or if it speaks only of all paths and
/// holds of the over-approximation; or if it speaks only of some paths and fails there.
Result decide_formula(const Property& property, const Space& space, const Doubts& doubts, const lts::System& semantics,
                      Budget& budget);

}  // namespace lockstep::logic
