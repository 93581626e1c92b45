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
constexpr std::string_view ecore_uri = "http://www.eclipse.org/emf/2002/Ecore";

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

    /// What a single-valued attribute holds if it has no default of its own.
    std::optional<std::string> implied_default() const;

    bool is_feature_map() const { return java_name == "org.eclipse.emf.ecore.util.FeatureMap$Entry"; }
    bool operator==(const ValueType&) const = default;
};

/// The type whose values are those of a Java class.
ValueType data_type(std::string_view name, std::string_view java_name);

/// One of Ecore's own, such as `EInt`.
std::optional<ValueType> ecore_type(std::string_view name);

/// One of XML Schema's, as EMF names them, such as `Int`.
ValueType schema_type(std::string_view name);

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

    static constexpr std::size_t max_inheritance_depth = 1000;

    /// Derives what classes inherit. Inheritance must have no cycle.
    void complete();

    /// Each class after its supertypes, without those that inherit from a cycle.
    std::vector<ClassId> supertypes_first() const;

    bool is_a(ClassId type, ClassId ancestor) const;

    /// The first of that name.
    std::optional<FeatureId> find_feature(ClassId type, std::string_view name) const;
};

}  // namespace lockstep::metamodel
