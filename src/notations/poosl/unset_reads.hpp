#pragma once

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// Sets `may_be_unset` on each read of a variable, unless every path to it stores a value first.
void mark_unset_reads(Program& program);

}  // namespace lockstep::poosl
