#pragma once

#include <cstddef>

#include "notations/random_notation.hpp"

namespace lockstep::motion {

/// What a random model may have. With none of the options, a condition compares a distance with a threshold or with
/// another distance, and a limit is a constant or a linear ramp on one distance.
struct RandomOptions {
    std::size_t restrictions = 3;  // at most, and at least one
    std::size_t objects = 2;       // 2 or 3: A, B and C
    std::size_t sensors = 3;       // at most: distances in `Real` (predefined) and in `Wish` (user-dependent)

    bool hysteresis = false;
    bool several_targets = false;  // and several limits in one restriction
    bool functions = false;        // one of the sensors may be `Gap[..](A)`, in [-10 mm, 30 mm]
    bool constants = false;        // and named expressions
    bool extremes = false;         // min, max and abs
    bool sums = false;
    bool zero_divisors = false;  // these two are not linear
    bool products = false;
    bool assumptions = false;  // which hold if all sensors read 20 mm
    bool properties = false;

    static RandomOptions everything() { return {4, 3, 4, true, true, true, true, true, true, true, true, true, true}; }
};

/// Each threshold and each end of a ramp is a multiple of `random_grid` millimetres, from 0 to `random_reach`.
constexpr int random_grid = 10;
constexpr int random_reach = 30;

/// A valid model. Its `productions` are the constructs that it has.
notations::RandomModel random_model(Random& random, const RandomOptions& options = {});

/// Each model has other options.
notations::RandomNotation random_notation();

}  // namespace lockstep::motion
