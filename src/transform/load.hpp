#pragma once

#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "transform/contract.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// Reads a `.dsltrans` or `.rules` file. Any `metamodels` take the place of those that it names. Throws `InputError`.
Transformation load_transformation(const std::string& path, std::span<const std::string> metamodels,
                                   Diagnostics& diagnostics);

/// Reads `.syvolt` and `.contracts` files. Each of `formulas` is a contract over their parts. Throws `InputError`.
Contracts load_contracts(std::span<const std::string> paths, std::span<const std::string> formulas,
                         const Transformation& transformation, Diagnostics& diagnostics);

}  // namespace lockstep::transform
