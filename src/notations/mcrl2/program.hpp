#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "notations/mcrl2/sorts.hpp"
#include "notations/mcrl2/syntax.hpp"

namespace lockstep::mcrl2 {

/// A function or a constant.
struct Function {
    enum class Kind : std::uint8_t { map, constructor, projection, recogniser };

    /// Where a projection finds its field, or what a recogniser accepts.
    struct Place {
        Value constructor;
        std::size_t field;
    };

    Kind kind = Kind::map;
    std::string name;
    const Sort* sort = nullptr;
    std::vector<Place> places;
    std::vector<const Equation*> equations;  // with a pattern for each argument
    std::vector<const Equation*> values;     // without arguments
};

struct Action {
    std::string name;
    std::vector<const Sort*> sorts;
    Value family;  // the first action of this name
};

/// A checked specification. It points into itself, so it stays where it is.
struct Program {
    Syntax syntax;
    Sorts sorts;
    std::vector<Function> functions{1};  // 0 is none
    std::deque<Equation> derived;        // those that the text only implies
    std::vector<Action> actions;
    std::vector<const Node*> nodes;
    std::size_t frame_size = 4;  // room for all the variables in any scope, and for any term but a table or a list

    bool has(Op op) const {
        return std::ranges::any_of(nodes, [&](const Node* node) { return node->op == op; });
    }
};

}  // namespace lockstep::mcrl2
