#pragma once

#include <string>
#include <vector>

#include "notations/mcrl2/sorts.hpp"

namespace lockstep::mcrl2 {

/// Turns `node`, whose parts are checked, into the built-in function of its name that takes them, if there is one.
bool resolve_builtin(Node& node, Sorts& sorts);

/// What the built-in functions of this name take, such as "Nat # Pos".
std::vector<std::string> builtin_domains(const std::string& name);

}  // namespace lockstep::mcrl2
