#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "metamodel/metamodel.hpp"

namespace lockstep::metamodel {

/// An enumeration or a data type that a package declares.
struct DeclaredType {
    PackageId package = 0;
    ValueType type;
};

/// Gives the packages of a file, which it reads unless that has begun already. Their classes and types are declared by
/// then, though not their features.
using Importer = std::function<std::vector<PackageId>(const std::string& path, const Location& location)>;

/// Appends what a `.metamodel` file declares, for `check_and_complete`. Its packages, classes and types are there
/// before the first call of `importer`. Throws `InputError`.
void read_text_metamodel(const std::string& path, Metamodel& metamodel, std::vector<DeclaredType>& types,
                         const Importer& importer, Diagnostics& diagnostics);

/// One `.metamodel` file with all the packages.
std::string to_text(const Metamodel& metamodel);

}  // namespace lockstep::metamodel
