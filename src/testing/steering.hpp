#pragma once

#include <cstdint>

#include "testing/driver.hpp"

namespace lockstep::testing {

/// Steers to a goal that is not covered, resetting where none is near, until none is left that the program can be
/// brought to. Throws `Stopped` at the end if the search for one was given up.
void cover(Driver& driver, Budget& budget);

/// Sends this many random inputs that the model allows, and resets now and then and at a dead end.
void walk(Driver& driver, std::uint64_t inputs, std::uint64_t seed);

/// For a model that is too large to cover: the goals that a short search finds, and then a walk.
void sample(Driver& driver, std::uint64_t seed, Budget& budget);

}  // namespace lockstep::testing
