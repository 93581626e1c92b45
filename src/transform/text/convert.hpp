#pragma once

#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "metamodel/metamodel.hpp"

namespace lockstep::transform {

/// The text form of a `.dsltrans` file, to be saved as `destination`. It names the metamodels that were read, and
/// leaves out what has no effect. Throws `InputError`.
std::string convert_rules(const std::string& path, std::span<const std::string> metamodels,
                          const std::string& destination, Diagnostics& diagnostics);

/// The text form of a `.syvolt` file, with `formulas` as further contracts. Throws `InputError`.
std::string convert_contracts(const std::string& path, std::span<const std::string> formulas,
                              const metamodel::Metamodel& metamodel, Diagnostics& diagnostics);

}  // namespace lockstep::transform
