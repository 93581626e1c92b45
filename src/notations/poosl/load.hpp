#pragma once

#include <string>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::poosl {

/// Reads a `.poosl` file. Throws `InputError`, and so do the model's steppers when they reach a mistake such as a nil
/// operand.
notations::Model load(const std::string& path, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::poosl
