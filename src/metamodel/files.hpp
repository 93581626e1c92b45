#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "metamodel/model.hpp"

namespace lockstep::metamodel {

/// Reads `.ecore` and `.metamodel` files, and the local files that they refer to. Throws `InputError`.
std::shared_ptr<const Metamodel> load_metamodel(std::span<const std::string> paths, Diagnostics& diagnostics);

/// The last step of `load_metamodel`. Readers give `is_kept` as declared, opposites from one side or both, and
/// defaults as written. This mends what has a clear meaning, adds implied defaults and calls `complete`. Throws
/// `InputError` for the rest, and for the errors that `diagnostics` already has.
void check_and_complete(Metamodel& metamodel, Diagnostics& diagnostics);

/// Appends the objects of an XMI file, and then those of the local files that it refers to, each in document order.
/// Links have their opposites, and values are canonical. Throws `InputError`, also if they do not conform.
void read_xmi(const std::string& path, Model& model, Diagnostics& diagnostics, Budget& budget);

/// Reports, for the objects from `first` on, all of these that do not hold:
///  - a class is concrete, and a target or a value has its feature's type;
///  - a kept feature is within its bounds, where a default counts as a value, and has no repeats if it is unique;
///  - a link is also there through the opposite;
///  - an object is contained at most once, and not in itself at any depth;
///  - no two objects have the same ID, which is the `value` of any attribute that `is_id`.
void validate(const Model& model, Diagnostics& diagnostics, ObjectId first = 0);

/// As EMF saves it, with all its roots. It need not be within its bounds, but containment must be a forest.
void write_xmi(const Model& model, const std::function<void(std::string_view)>& write);
std::string to_xmi(const Model& model);

/// One `.ecore` file with all the packages.
std::string to_ecore(const Metamodel& metamodel);

}  // namespace lockstep::metamodel
