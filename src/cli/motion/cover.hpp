#pragma once

#include <algorithm>
#include <array>

#include "motion/testing/maker.hpp"
#include "testing/measure.hpp"

namespace lockstep::cli {

/// How `Options::measure` holds each `motion::Cover`. A limit is the rule of such a model, and the default is all.
inline constexpr std::array<testing::Measure, 3> motion_measures{testing::Measure::states, testing::Measure::rules,
                                                                 testing::Measure::transitions};

inline motion::Cover motion_cover(testing::Measure measure) {
    return static_cast<motion::Cover>(std::ranges::find(motion_measures, measure) - motion_measures.begin());
}

}  // namespace lockstep::cli
