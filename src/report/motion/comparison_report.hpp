#pragma once

#include <array>
#include <string>

#include "motion/compare/compare.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// What `compare` has to tell of two `.motion` models.
struct MotionComparisonReport {
    const motion::Comparison& comparison;
    std::array<const motion::Model*, 2> models;
    std::vector<std::string> trace;      // the inputs of the difference, with the readings of both
    std::array<std::string, 2> replays;  // commands, or nothing

    std::string text(const Style& style) const;
    Json json() const;
};

}  // namespace lockstep::report
