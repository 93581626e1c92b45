#pragma once

#include <cstddef>
#include <string>

#include "base/random.hpp"

namespace lockstep::pedal {

/// The defaults usually give some tens to a few thousand states.
struct RandomShape {
    std::size_t actions = 10;   // a model has at least one
    std::size_t variables = 6;  // that span the state space; their types are drawn

    /// Variables whose values follow from the others, so that they widen a state and leave the bound on the number of
    /// states as it was. One takes 1.25 bits on average: 40 give states of about 60 bits, and 300 of about 390.
    std::size_t extra_variables = 0;

    /// Adds names that other languages reserve, constants as conditions, and temporal properties.
    bool is_for_generators = false;
};

/// The text of a valid model, which ends with a few `always` and `reachable` properties that may or may not hold.
/// Between them, the models use every construct and spelling of the notation, and many can deadlock.
std::string random_model(Random& random, const RandomShape& shape = {});

}  // namespace lockstep::pedal
