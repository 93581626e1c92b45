#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion::twin {

/// A model whose behaviour shows in full on a grid of readings.
struct Sample {
    std::string text;
    std::vector<Number> grid;  // evenly spaced from zero, and the same for each sensor

    /// The predefined readings at which to look for a deadlock. The grid has room around each for the user's choice.
    std::vector<Number> coarse;
};

/// For a model with two sensors that are any real numbers. They are compared only with each other and with whole
/// numbers up to 3, and limits grow with only one of them. Quarters up to 8 then reach every region that such
/// comparisons can tell apart, also before and after both sensors have moved by the same amount.
Sample on_quarters(std::string text);

/// A random model of that kind.
Sample continuous_sample(std::uint32_t seed);

/// Up to four sensors, which assumptions hold to whole numbers up to 3, in any sums. With `is_nonlinear` also in
/// products and quotients.
Sample discrete_sample(std::uint32_t seed, bool is_nonlinear);

}  // namespace lockstep::motion::twin
