#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "motion/testing/finder.hpp"

namespace lockstep::motion {

/// A step that a suite should have.
struct Goal {
    std::string name;
    Wish must;
    std::vector<Wish> prefers;    // the first that can hold with it
    std::size_t restriction = 0;  // whose targets are probed

    /// It is not counted. With a preference, it is only wanted if the goal before it met none of its own.
    bool is_extra = false;

    /// It needs sensors of other groups, which no other extra goal may move.
    bool is_wide = false;

    /// The restriction stays as it was, which a bad reading must not change.
    bool is_in_band = false;
};

/// A difference in a limit that the default tolerance does not hide.
Number slightly();

Wish both(const Wish& a, const Wish& b);

/// The limit applies and gives the minimum on the target, and some request shows that. With a margin, the output would
/// differ by that much without it. Only the limits of these restrictions count as rivals, unless that is null.
Formula is_enforced(Moment& moment, std::size_t limit, Target target, const Number& margin = 0,
                    const Numbers* restrictions = nullptr);

/// A second point on a limit that was seen with this value.
Goal second_point(const Model& model, std::size_t limit, const Number& first);

/// Both sides of each boundary of a restriction, the boundaries themselves, and where it meets other limits.
std::vector<Goal> boundaries_of(std::size_t restriction, const Group& group, const Dependencies& dependencies);

/// `the absolute limit of Near on line 12`
std::string name_of_limit(const Model& model, std::size_t limit);

}  // namespace lockstep::motion
