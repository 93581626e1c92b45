#pragma once

#include <cstdint>

#include "base/budget.hpp"
#include "equivalence/relation.hpp"
#include "lts/graph.hpp"
#include "lts/relabelling.hpp"
#include "notations/model.hpp"

namespace lockstep::equivalence {

struct Reduction {
    lts::Graph graph;  // numbered breadth first
    std::uint64_t states_before = 0;
    std::uint64_t transitions_before = 0;
};

/// The least system that is equivalent to the relabelled model; for the trace equivalences, the least deterministic
/// one. Throws `Stopped` at a limit.
Reduction reduce(notations::Model model, Relation equivalence, const lts::Relabelling& relabelling, Budget& budget);

}  // namespace lockstep::equivalence
