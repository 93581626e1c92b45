#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "lts/graph.hpp"
#include "notations/model.hpp"
#include "space.hpp"

namespace lockstep::twin {

/// A model for the checkers, and its state space for the twins.
struct Subject {
    notations::Model model;
    Space space;
    std::string text;  // to show when a test fails
};

notations::Model model_of(std::shared_ptr<const lts::Graph> graph);

/// Up to 8 states, with nondeterminism, deadlocks and every kind of label. Numbers in labels are from -1 to 2.
Subject small_graph(Random& random);

/// The same without multi-actions and opaque text, so that an action means the same in every logic.
Subject plain_graph(Random& random);

/// A plain graph of exactly this many states, in which some labels and the deadlocks lie far from the start.
Subject large_graph(Random& random, std::size_t states);

/// A `.pedal` model of up to 100 states.
Subject small_pedal(Random& random);

}  // namespace lockstep::twin
