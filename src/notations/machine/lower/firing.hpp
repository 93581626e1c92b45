#pragma once

#include <map>
#include <vector>

#include "notations/machine/lower/candidates.hpp"

namespace lockstep::machine::lowering {

/// Writes a micro-step, given whether each offer fires. At the beginning it enters the root.
void write_firing(Snapshot& snapshot, const std::vector<Offer>& offers, const std::map<std::size_t, Expr>& fires);

/// Writes the step in which nothing fires.
void write_drop(Snapshot& snapshot);

/// Whether that step takes an event from a queue.
Expr has_event_to_drop(Snapshot& snapshot);

}  // namespace lockstep::machine::lowering
