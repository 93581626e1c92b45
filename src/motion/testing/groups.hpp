#pragma once

#include <vector>

#include "motion/solver/slice.hpp"

namespace lockstep::motion {

/// Restrictions whose activation states are covered together.
struct Group {
    Numbers restrictions;
    Numbers sensors;
};

/// Groups that share no sensor and no assumption. Each sensor is in one.
std::vector<Group> independent_groups(const Dependencies& dependencies);

/// The parts of a group whose restrictions read the same functions of the same objects, in whatever geometry. If that
/// is the whole, its single restrictions.
std::vector<Group> split(const Group& group, const Dependencies& dependencies);

}  // namespace lockstep::motion
