#pragma once

#include "base/budget.hpp"
#include "logic/findings.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

/// Decides a property of a system that guesses, where the known part shows that it holds, or that it fails, whatever
/// the unknowns are. Otherwise the result has no verdict, but may have a reason and a run that is possible.
Result decide_with_unknowns(const Property& property, const Space& space, const lts::System& semantics, Budget& budget);

}  // namespace lockstep::logic
