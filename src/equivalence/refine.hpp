#pragma once

#include "base/budget.hpp"
#include "equivalence/graphs.hpp"

namespace lockstep::equivalence {

// Both refine a partition towards the coarsest strong bisimulation within it, or with `branching` the coarsest
// branching one. For that, each `tau` step must lead to a lower state.

/// Splits all blocks at once by their states' signatures, round after round, with threads. That is the fastest way
/// while rounds gain much. Returns false if it gave up because they do not.
bool refine_in_rounds(const Graph& graph, bool branching, Partition& partition, Budget& budget);

/// Finishes the job, in time that follows the states that change blocks and not the number of rounds.
void refine_by_changes(const Graph& graph, bool branching, Partition& partition, Budget& budget);

}  // namespace lockstep::equivalence
