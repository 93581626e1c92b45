#pragma once

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Unfolds the system and its clusters into processes, their variables, and the gates with the names of their labels.
void add_network(Program& program);

}  // namespace lockstep::poosl
