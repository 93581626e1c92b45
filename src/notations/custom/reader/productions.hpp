#pragma once

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Fills in the language's grammar, declares the constructors that it yields, and sets the sort of `model`.
void build_grammar(Scope& scope);

}  // namespace lockstep::custom::reader
