#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"
#include "transform/text/syntax.hpp"

namespace lockstep::transform {

/// Reads a `.rules` file. Throws `InputError`.
draft::Transformation read_rules(const std::string& path, Diagnostics& diagnostics);

/// Reads a `.contracts` or `.syvolt` file, without those that it imports. Each part has a name. Reports errors, and may
/// throw `InputError`.
syntax::ContractsFile read_contracts(const std::string& path, Diagnostics& diagnostics);

}  // namespace lockstep::transform
