#pragma once

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Gives the language the abstract syntax of the metamodel that it imports, if there is one. Needs its types declared.
void adopt_metamodel(Scope& scope);

/// For a language with a metamodel, in place of the start of a grammar.
void start_at_class(Scope& scope, UnitId unit);

}  // namespace lockstep::custom::reader
