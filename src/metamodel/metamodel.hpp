#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace lockstep::metamodel {

using PackageId = std::uint32_t;
using ClassId = std::uint32_t;
using FeatureId = std::uint32_t;

constexpr std::uint32_t unbounded = UINT32_MAX;

struct Package {
    std::string name;  // with those of the packages around it, joined by dots
    std::string uri;
    std::string prefix;
    std::string file;
    Location location;
};

/// Every value is text. A kind says which texts there are: one for each value, such as `-7` and `true`.
enum class ValueKind : std::uint8_t { text, integer, real, boolean, enumeration, other };

struct ValueType {
    ValueKind kind = ValueKind::text;
    std::string name = "EString";
    std::string java_name = "java.lang.String";
    std::vector<std::string> literals;  // of an enumeration

    /// The one text of the value that `written` stands for, if it stands for any. Applied again it changes nothing.
    std::optional<std::string> canonical(std::string_view written) const;
};

struct Feature {
    std::string name;
    ClassId owner = 0;
    bool is_reference = false;
    std::uint32_t lower = 0;
    std::uint32_t upper = 1;
    bool is_unique = true;

    /// False if it is derived or transient, and no opposite gives it its links. A model has nothing in such a feature,
    /// and its bounds ask for nothing.
    bool is_kept = true;

    ValueType type;
    std::optional<std::string> default_value;  // also the implied one, such as an `EInt`'s 0
    bool is_id = false;

    std::optional<ClassId> target;  // none if it takes any object
    bool is_containment = false;
    std::optional<FeatureId> opposite;  // whose opposite is this one

    Location location;
};

struct Class {
    std::string name;
    PackageId package = 0;
    bool is_abstract = false;
    std::vector<ClassId> supertypes;  // the direct ones
    Location location;

    // Filled by `Metamodel::complete`.
    std::vector<FeatureId> features;  // the inherited ones too, in EMF's order
    std::vector<ClassId> ancestors;   // sorted, with the class itself
    std::vector<ClassId> instances;   // sorted: the concrete classes that have this one among their ancestors
};

/// The packages of any number of files.
struct Metamodel {
    std::vector<Package> packages;
    std::vector<Class> classes;
    std::vector<Feature> features;

    /// Derives what classes inherit. Inheritance must have no cycle.
    void complete();

    bool is_a(ClassId type, ClassId ancestor) const;
    std::optional<FeatureId> find_feature(ClassId type, std::string_view name) const;
};

}  // namespace lockstep::metamodel
