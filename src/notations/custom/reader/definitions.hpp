#pragma once

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Gives the functions their equations and the relations their rules, and makes a relation of each static check.
void build_definitions(Scope& scope);

}  // namespace lockstep::custom::reader
