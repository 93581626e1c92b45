#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "metamodel/metamodel.hpp"

namespace lockstep::metamodel {

/// Appends the packages of these files and of those that they refer to, as `check_and_complete` wants them.
void read_ecore(std::span<const std::string> paths, Metamodel& metamodel, Diagnostics& diagnostics);

/// Ecore's own classes, without their derived features, as an Ecore file whose name is `ecore_uri`.
std::shared_ptr<const Source> built_in_ecore();

}  // namespace lockstep::metamodel
