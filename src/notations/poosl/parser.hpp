#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/poosl/syntax.hpp"

namespace lockstep::poosl {

/// Reports the first mistake or unsupported construct of each class.
Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::poosl
