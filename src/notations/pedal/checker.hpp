#pragma once

#include "base/diagnostic.hpp"
#include "notations/pedal/syntax.hpp"

namespace lockstep::pedal {

/// Holds a tree without syntax errors to the static rules, and resolves the names in its expressions.
/// Its properties are left to `logic::check_properties`.
void check(Syntax& syntax, Diagnostics& diagnostics);

}  // namespace lockstep::pedal
