#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "motion/check/findings.hpp"

namespace lockstep::motion {

// The patterns as formulas.

/// The last step again from the same activation state, with one pair closer by the same amount in every geometry.
struct Closer {
    /// `sensor` is a distance of that pair.
    Closer(Moment& now, std::size_t sensor);

    Formula amount;
    Moment moment;

    /// It is closer, and possible.
    Formula possible(const Slice& slice);
};

/// The limit is to blame for a violation in this step: it gives the minimum among the rivals, and that is out of range,
/// or is raised or lifted in `closer`. For `defined` it, or a condition of its restriction, divides by zero. For
/// `deadlock` it gives the minimum and stops the movement.
Formula is_to_blame(Pattern pattern, std::size_t limit, const Numbers& rivals, Moment& now, Closer* closer = nullptr);

/// Whether the pattern says anything about a limit of this kind.
bool concerns(Pattern pattern, Kind kind);

/// One distance of each pair that the limit or its restriction reads.
Numbers pairs_read_by(std::size_t limit, const Dependencies& dependencies);

/// The step with other values for the user-dependent sensors.
Moment with_choice(Moment& now, const Moment::Leaves& choice);

/// One of the limits applies and is not above zero.
Formula stops(Moment& moment, const Numbers& limits);

}  // namespace lockstep::motion
