#pragma once

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Warns of an equation that those before it leave no arguments for, and of a function that goes through most
/// constructors of a sort but not all. The scope must have no errors. Past a bound on its work it stays silent.
void check_coverage(Scope& scope);

}  // namespace lockstep::custom::reader
