#pragma once

#include "motion/solver/formulas.hpp"

namespace lockstep::motion {

/// A condition without quantifiers, with its comparisons multiplied out, since Z3 cannot divide by a quantified
/// variable. It means the same unless a division by zero decides it.
Formula without_quotients(Formulas& formulas, Formula condition);

}  // namespace lockstep::motion
