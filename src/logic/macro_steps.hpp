#pragma once

#include "lts/system.hpp"

namespace lockstep::logic {

/// Shows that every macro-step ends without a graph, by following each to its end. It is true of a whole batch if one
/// that starts there gets stuck or takes too long to follow; only the graph can tell then. If it is true of no
/// reachable state, they all end. The system must have the trait `stable`.
lts::Predicate starts_doubtful_macro_step(const lts::System& system);

}  // namespace lockstep::logic
