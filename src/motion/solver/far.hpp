#pragma once

#include "motion/model.hpp"

namespace lockstep::motion {

/// Where nothing says otherwise, things are ten metres apart, and other readings are at the top of their range.
inline Number far_reading(const Function& function) {
    constexpr int far_away = 10'000;
    return function.high.value_or(function.low.value_or(0) + far_away);
}

}  // namespace lockstep::motion
