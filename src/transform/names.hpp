#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// The packages of all ports, or of all layers.
std::vector<metamodel::PackageId> packages_of(const Transformation& transformation, bool is_output);

/// The classes of that name among `packages`. `package` may be empty.
std::vector<ClassId> classes_named(const metamodel::Metamodel& metamodel,
                                   std::span<const metamodel::PackageId> packages, std::string_view package,
                                   std::string_view name);

/// The one such class. This and the next report an error where they give nothing.
std::optional<ClassId> find_class(const metamodel::Metamodel& metamodel, std::span<const metamodel::PackageId> packages,
                                  std::string_view package, std::string_view name, const Location& location,
                                  Diagnostics& diagnostics);

/// A reference of the class, or an attribute that holds at most one value.
std::optional<FeatureId> find_feature(const metamodel::Metamodel& metamodel, ClassId type, std::string_view name,
                                      bool is_reference, const Location& location, Diagnostics& diagnostics);

/// The features of that name that subclasses of `type` declare or inherit.
std::vector<FeatureId> features_below(const metamodel::Metamodel& metamodel, ClassId type, std::string_view name);

/// The concrete classes whose objects a node takes, sorted.
std::span<const ClassId> classes_of(const metamodel::Metamodel& metamodel, const Node& node);

/// Whether two sorted lists share a class.
bool share_class(std::span<const ClassId> first, std::span<const ClassId> second);

}  // namespace lockstep::transform
