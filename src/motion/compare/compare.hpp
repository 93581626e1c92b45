#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/verdict.hpp"
#include "motion/solver/explorer.hpp"

namespace lockstep::motion {

/// A run whose last step has two outputs for one request. The interpreter has confirmed it on both models.
struct Difference {
    /// In the numbers of its own model.
    struct Side {
        std::optional<Target> target;  // none if it lacks the object, which it then does not limit
        Run run;
        Number output;   // its length
        Numbers limits;  // those that give this length
    };

    Target target;  // these three in the numbers of `Comparison::both`
    Run run;
    Numbers sensors;  // those that make the difference
    Number request;   // its length
    std::array<Side, 2> sides;
};

struct Comparison {
    Model both;                            // with the objects and the sensors of either
    std::optional<Difference> difference;  // for the first of `differing`
    std::vector<Target> differing;
    std::string reason;  // why there may be more, if there may

    Verdict verdict() const {
        return difference ? Verdict::fail : reason.empty() ? Verdict::pass : Verdict::inconclusive;
    }
};

/// Whether the models give the same outputs on every run in which each sensor of either has a reading in its range,
/// and the assumptions that both make hold. It warns of what only one has, and throws `InputError` if they read a
/// function that they declare differently.
Comparison compare(const Model& left, const Model& right, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::motion
