#pragma once

#include <vector>

#include "notations/machine/interpreter/enabling.hpp"

// "Firing" in docs/semantics.md.

namespace lockstep::machine::direct {

struct Fired {
    TransitionId id = 0;
    Locals locals;
};

/// The snapshot after these transitions, whose actions run in this order. With none, the root is entered.
/// Throws `data::Fault`.
Snapshot fire(const Chart& chart, const Snapshot& before, const std::vector<Fired>& fired, Choices& choices);

}  // namespace lockstep::machine::direct
