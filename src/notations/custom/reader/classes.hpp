#pragma once

#include <memory>
#include <string>
#include <vector>

#include "metamodel/metamodel.hpp"
#include "notations/custom/reader/ast.hpp"

namespace lockstep::custom::reader {

/// A metamodel in the words of a language.
struct Classes {
    std::shared_ptr<const metamodel::Metamodel> metamodel;
    std::vector<ast::Name> names;             // for each class: its sort, and its constructor if it is concrete
    std::vector<ast::Sort> sorts;             // for each feature
    std::vector<std::string> first_literals;  // for each feature: the first constructor of its enumeration, or empty
};

/// Adds the sorts of classes and enumerations to `types`. Sorts have no subsorts, so all the classes that inheritance
/// connects are one sort, with their names as its aliases. `origin` stands in where the metamodel has no place.
Classes declare_classes(std::shared_ptr<const metamodel::Metamodel> metamodel, const Location& origin,
                        std::vector<ast::Type>& types);

}  // namespace lockstep::custom::reader
