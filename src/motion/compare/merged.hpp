#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/diagnostic.hpp"
#include "motion/solver/slice.hpp"

namespace lockstep::motion {

/// Two models as one, in which what they have in common is there once, and no limit has targets.
struct Merged {
    /// As `compare` says.
    Merged(const Model& left, const Model& right, Diagnostics& diagnostics);

    struct Side {
        const Model& model;
        Numbers objects;                 // the number in `both` of each of its own
        Numbers sensors;                 // the same
        std::vector<Numbers> limits_on;  // each target, all in the numbers of `both`
    };

    Model both;
    std::array<Side, 2> sides;
};

}  // namespace lockstep::motion
