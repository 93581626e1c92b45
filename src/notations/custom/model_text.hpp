#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/custom/language.hpp"
#include "rules/evaluator.hpp"

namespace lockstep::custom {

/// A model's syntax tree with the places of its parts, which its term does not have.
struct Tree {
    struct Node {
        rules::Term term = rules::Terms::none;
        std::size_t begin = 0;  // bytes of the source
        std::size_t end = 0;
        std::size_t parent = 0;  // the root has itself
        std::size_t after = 0;   // the first node that is not this one or below it
    };

    std::shared_ptr<const Source> source;

    /// Each before its parts. A list has its elements as its parts.
    std::vector<Node> nodes;

    /// For each node, if the model is not one text. Then `source` only has its name.
    std::vector<Location> places;

    rules::Term root() const { return nodes.front().term; }
    Location location_of(std::size_t node) const {
        return places.empty() ? Location{source, nodes[node].begin, nodes[node].end} : places[node];
    }
};

/// Throws `InputError` for a text that the grammar does not have, or has in two ways that yield different terms.
Tree parse_model(const Language& language, const std::shared_ptr<const Source>& source, rules::Terms& terms);

/// The same for an XMI file. The root of the tree is the map of the views, with the model's roots below it.
Tree read_objects(const AbstractSyntax& syntax, const std::string& path, rules::Terms& terms, Budget& budget,
                  Diagnostics& diagnostics);

/// Reports what the language's static checks find.
void check_model(const Language& language, const Tree& tree, rules::Terms& terms, rules::Evaluator& evaluator,
                 Diagnostics& diagnostics);

}  // namespace lockstep::custom
