#pragma once

#include "base/diagnostic.hpp"
#include "notations/poosl/syntax.hpp"

namespace lockstep::poosl {

/// Resolves the names of variables, methods and messages, and checks those of classes, instances and ports.
/// Declared types are not checked, since POOSL gives them no meaning.
void check(Syntax& syntax, Diagnostics& diagnostics);

}  // namespace lockstep::poosl
