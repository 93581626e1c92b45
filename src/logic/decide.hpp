#pragma once

#include "base/budget.hpp"
#include "logic/property.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

/// Decides a temporal property, if the known part of the state space is enough for that.
Decision decide(const Property& property, const Space& space, Evidence evidence, Budget& budget);

/// Whether a temporal property holds, without evidence or warnings. It explores no further than it needs to.
std::optional<bool> holds(const Property& property, const lts::System& system, Budget& budget);

}  // namespace lockstep::logic
