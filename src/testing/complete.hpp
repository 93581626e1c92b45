#pragma once

#include <cstddef>

#include "base/budget.hpp"
#include "testing/driver.hpp"

namespace lockstep::testing {

/// What a complete test shows of a deterministic program that passes it.
struct Guarantee {
    /// It conforms, or it has more states at rest than this.
    std::size_t states = 0;

    /// Otherwise a state of the program counts once for each state of the model that it stands for. It can only stand
    /// for several if the test cannot tell those apart.
    bool is_plain = false;
};

/// Reaches each state of the minimal model, tries every sequence of `extra_states` + 1 inputs from there, and
/// identifies the state after each: the HSI method (Luo, Petrenko and Bochmann 1995). Where states cannot be told
/// apart it goes deeper by state counting (Petrenko and Yevtushenko 2005), unless that takes too many runs.
///
/// Throws `Stopped` if the program turns out to be nondeterministic.
Guarantee test_completely(Driver& driver, std::size_t extra_states, Budget& budget);

}  // namespace lockstep::testing
