#pragma once

#include <vector>

#include "base/budget.hpp"
#include "equivalence/compare.hpp"
#include "notations/model.hpp"

// A model with unknown conditions has all the runs that it might have, and perhaps more.

namespace lockstep::equivalence {

/// Whether a step that depends on something unknown can be reached. Throws `Stopped` at a limit.
bool can_guess(const lts::System& system, Budget& budget);

/// Whether the outcome of a comparison stands whatever the unknowns are: if neither model can guess, or if one surely
/// has a trace that the other lacks even with its guesses.
bool is_certain(const Comparison& comparison, const std::vector<const notations::Model*>& models, Budget& budget);

}  // namespace lockstep::equivalence
