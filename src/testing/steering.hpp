#pragma once

#include <cstdint>

#include "base/budget.hpp"
#include "testing/dialogue.hpp"

namespace lockstep::testing {

// Both throw `Failure` at the first one, and `Stopped` at a limit.

/// Steers to a transition that is not covered, resetting where none is near, until none is left that
/// the program can be brought to take. Sending more than `most_inputs` is a limit.
void cover(Specification& specification, Dialogue& dialogue, bool synced, std::uint64_t most_inputs, Budget& budget);

/// Sends this many random inputs that the model allows, and resets now and then and at a dead end.
void walk(Specification& specification, Dialogue& dialogue, bool synced, std::uint64_t inputs, std::uint64_t seed,
          Budget& budget);

}  // namespace lockstep::testing
