#pragma once

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Adds the threads, points and edges of a process, and the code that starts it. Throws `InputError` for recursion that
/// needs a growing stack or takes no step.
void add_control(Program& program, Id process);

}  // namespace lockstep::poosl
