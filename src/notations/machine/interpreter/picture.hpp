#pragma once

#include "lts/system.hpp"
#include "notations/machine/interpreter/snapshot.hpp"

namespace lockstep::machine::direct {

/// The active states, the variables, and those other parts of a snapshot that the machine has.
lts::Picture picture_of(const Chart& chart, const Snapshot& snapshot);

}  // namespace lockstep::machine::direct
