#pragma once

#include "notations/machine/lower/candidates.hpp"

namespace lockstep::machine::lowering {

/// Narrows offers that say whether they are enabled to the candidates of `selection = document`.
void select_by_document(Snapshot& snapshot, std::vector<Offer>& offers);

}  // namespace lockstep::machine::lowering
