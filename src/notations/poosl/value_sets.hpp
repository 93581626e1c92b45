#pragma once

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Sets the values of each slot, and the offers of each receive from the environment. The order of statements and
/// their conditions are ignored, so the sets may be too large. Throws `InputError` for what they show to be
/// unsupported.
void find_value_sets(Program& program);

/// After that, the values of an expression.
ValueSet values_of(const Program& program, Id node);

}  // namespace lockstep::poosl
