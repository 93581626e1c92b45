#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "motion/check/grouping.hpp"

namespace lockstep::motion {

/// A limit in force against one sensor. The other geometries' distances of the same pair go along with it.
struct Plot {
    struct Point {
        Number reading;
        std::optional<Number> value;  // none where there is no limit
        std::size_t limit = 0;        // the first that gives it

        bool operator==(const Point&) const = default;
    };

    struct Mark {
        std::size_t violation = 0;
        Point point;
    };

    Kind kind = Kind::absolute;
    std::size_t sensor = 0;
    std::vector<std::pair<std::size_t, Number>> following;  // sensors, each with how much more it reads
    std::vector<std::pair<std::size_t, Number>> fixed;      // sensors with a reading other than the usual one

    /// From the start, as the reading falls. Points on a straight line between two others are left out.
    std::vector<Point> falling;

    /// After that, as it rises again. Empty if that is no different.
    std::vector<Point> rising;

    std::vector<Mark> marks;
};

/// Plots for a target, in which each of its limits is active against each sensor or pair that it reads, and each of its
/// violations is marked. The values are the interpreter's. Throws `Stopped`.
std::vector<Plot> plots_of(Target target, const std::vector<Violation>& violations, Explorer& explorer);

}  // namespace lockstep::motion
