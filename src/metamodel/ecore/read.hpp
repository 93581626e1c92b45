#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "metamodel/ecore/declarations.hpp"

namespace lockstep::metamodel {

/// Gives the classes and features that are new their supertypes, types and opposites, and adds the files for that.
void link_ecore(Declarations& declarations, Metamodel& metamodel, Diagnostics& diagnostics);

/// Ecore's own classes, without their derived features, as an Ecore file whose name is `ecore_uri`.
std::shared_ptr<const Source> built_in_ecore();

}  // namespace lockstep::metamodel
