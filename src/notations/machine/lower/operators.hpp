#pragma once

#include "notations/machine/lower/picks.hpp"

namespace lockstep::machine::lowering {

/// `Steps(root)`, by the composition operators.
Picks::Maybe steps_of_root(Snapshot& snapshot, const std::vector<Offer>& offers, Picks& picks);

}  // namespace lockstep::machine::lowering
