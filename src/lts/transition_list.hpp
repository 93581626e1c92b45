#pragma once

#include <cstdint>

#include "base/budget.hpp"
#include "base/pages.hpp"
#include "base/team.hpp"
#include "lts/graph.hpp"

namespace lockstep::lts {

/// Transitions in any order, perhaps repeated. Transition i is `edges[i]` out of `sources[i]`.
struct TransitionList {
    Alphabet labels;
    StateId initial = 0;
    std::uint64_t states = 1;  // every state's number is below this
    BigArray<StateId> sources;
    BigArray<Edge> edges;
};

/// The graph with each of the transitions once, and the edges of a state in the order of the list. Time and memory
/// follow the length of the list, whatever `states` is.
///
/// The initial state changes numbers with state 0. If there are more states than the transitions could mention,
/// those that they do mention are numbered as they occur instead, and the others are dropped.
Graph to_graph(TransitionList list, Team& team, Budget& budget);

}  // namespace lockstep::lts
