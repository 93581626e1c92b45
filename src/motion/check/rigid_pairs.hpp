#pragma once

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "motion/model.hpp"

namespace lockstep::motion {

/// Warns of each pair that a limit depends on, and that the assumptions never let come closer on its own: for that pair
/// `monotone` holds for want of cases.
void warn_of_rigid_pairs(const Model& model, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::motion
