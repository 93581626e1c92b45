#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "metamodel/metamodel.hpp"
#include "metamodel/text/words.hpp"

/// A `.metamodel` file before its names are resolved.
namespace lockstep::metamodel::syntax {

constexpr std::array<std::string_view, 8> keywords{"abstract", "class",   "contains", "datatype",
                                                   "enum",     "extends", "import",   "package"};

/// Other names for some of Ecore's types.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> short_types{
    {{"Text", "EString"}, {"Int", "EInt"}, {"Real", "EDouble"}, {"Bool", "EBoolean"}}};

struct Feature {
    metamodel::Feature declared;  // without its owner, type and opposite
    QualifiedName type;
    std::optional<data::Name> opposite;
};

struct Class {
    data::Name name;
    bool is_abstract = false;
    std::vector<QualifiedName> supertypes;
    std::vector<Feature> features;
};

struct Package {
    metamodel::Package declared;
    std::vector<Class> classes;
    std::vector<std::pair<ValueType, Location>> types;
};

struct File {
    std::vector<data::Name> imports;
    std::vector<Package> packages;
};

/// Throws `InputError`.
File parse(const std::string& path, Diagnostics& diagnostics);

}  // namespace lockstep::metamodel::syntax
