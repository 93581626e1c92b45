#pragma once

#include <functional>

#include "motion/check/findings.hpp"

namespace lockstep::motion {

/// Hands over the deadlocks of a target for which limits that read user-dependent sensors are to blame. `stoppers` are
/// all its limits that can be zero or less, and `suspects` those of them that read such sensors.
void find_deadlocks(Explorer& explorer, Target target, const Numbers& stoppers, Numbers suspects,
                    const std::function<void(Witness)>& found);

}  // namespace lockstep::motion
