#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"

namespace lockstep::transform {

/// The draft's nodes that a source's metamodel must have classes for.
using ClassUses = std::vector<const draft::Node*>;

struct MetamodelChoice {
    metamodel::Metamodel metamodel;
    std::vector<std::vector<metamodel::PackageId>> packages;  // for each source of the draft, sorted
    std::vector<std::string> files;                           // for each source
};

/// Reads the metamodels of the `used` sources. Those with one metamodel name share a file. If any files are `given`,
/// each name gets the one that fits its classes best. Throws `InputError`.
MetamodelChoice choose_metamodels(const draft::Transformation& draft, std::span<const std::size_t> used,
                                  std::span<const ClassUses> uses, std::span<const std::string> given,
                                  Diagnostics& diagnostics);

}  // namespace lockstep::transform
