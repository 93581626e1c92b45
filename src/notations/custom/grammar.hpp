#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "rules/program.hpp"

namespace lockstep::custom {

/// A part of a production. It yields one value or, if `has_value` is false, none.
struct Item {
    enum class Kind : std::uint8_t {
        literal,   // `text`; no value
        name,      // a text
        number,    // a number that is not negative
        string,    // a text, from between double quotes
        sort,      // the nonterminal `sort`
        sequence,  // its parts in a row: the value of the one that has one, or a tuple of those of several
        choice,    // one of its parts, which all have values of one sort, or all have none
        option,    // its part or nothing: a list of up to one value
        repeat,    // its first part, at least `least` times, with its second, if any, between each two: a list
    };

    Kind kind = Kind::literal;
    Location location;
    bool has_value = false;
    std::string text;
    std::size_t sort = 0;
    std::size_t least = 0;
    std::vector<Item> parts;
};

struct Production {
    enum class Associativity : std::uint8_t { unstated, left, right, none };

    Location location;

    /// Gets the values of the items. Without one, exactly one item has a value, which is that of the production.
    std::optional<rules::Symbol> constructor;
    std::vector<Item> items;

    /// From 0, for the loosest. If the first or the last item is the production's own nonterminal, it stands for no
    /// production of a lower level, and for one of the same level only as `associativity` allows.
    std::size_t level = 0;
    Associativity associativity = Associativity::unstated;
};

struct Nonterminal {
    std::string name;
    Location location;
    std::vector<Production> productions;
};

struct Comment {
    std::string open;
    std::string close;  // empty if it ends with its line
};

struct Grammar {
    std::vector<Nonterminal> sorts;
    std::size_t start = 0;
    std::vector<Comment> comments;
};

}  // namespace lockstep::custom
