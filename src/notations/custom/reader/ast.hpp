#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/parser.hpp"
#include "notations/custom/grammar.hpp"

/// A `.lang` file as it is written: nothing is resolved or checked.
namespace lockstep::custom::ast {

using data::Name;

/// Of brackets and prefix operators.
constexpr std::size_t max_nesting = 200;

/// Of a term, in which each operator of a chain and each premise counts as a level.
constexpr std::size_t max_height = 1000;

/// Of the arguments of a call, the parts of a tuple, the items in a row of a grammar, and premises.
constexpr std::size_t max_parts = 1000;

/// A longer list is built in pieces, so that it counts as no more levels than this.
constexpr std::size_t max_list_height = 32;

struct Sort {
    enum class Kind : std::uint8_t { named, list, tuple, map };

    Kind kind = Kind::named;
    Location location;
    std::string name;
    std::vector<Sort> parts;
};

struct Premise;

/// An expression or a pattern. Its place tells which.
struct Term {
    enum class Kind : std::uint8_t {
        wildcard,
        variable,       // `name`
        alias,          // `name @ operand`
        number,         // `number`
        truth,          // `name`
        text,           // `name`, without quotes and escapes
        interpolation,  // texts, and the terms in braces between them
        model,
        construct,  // `name(operands)`
        call,       // `name(operands)`; `a.b` is a call of `.` on `a` and the text `b`
        tuple,
        list,
        open_list,  // its last operand is the rest
        map,        // keys and values in turn
        list_comprehension,
        map_comprehension,
        exists,
        conditional,
        prefix,  // the operator is `name`
        infix,   // the same; one of them is `not in`
        index,   // `a[b]`
        update,  // `a[b := c]`
    };

    Kind kind = Kind::wildcard;
    Location location;
    Name name;
    std::int64_t number = 0;
    std::size_t height = 1;
    std::vector<Term> operands;
    std::vector<Premise> premises;
};

struct Premise {
    enum class Kind : std::uint8_t {
        term,   // a test, a generator, or a goal without outputs
        match,  // `left = right`
        goal,   // `left -> right`
    };

    Kind kind = Kind::term;
    Location location;
    Term left;
    Term right;
};

struct Item {
    enum class Kind : std::uint8_t { literal, named, sequence, choice, option, star, plus };

    Kind kind = Kind::literal;
    Location location;
    std::string text;
    std::vector<Item> parts;  // the second of a star or a plus is its separator
};

struct Alternative {
    Location location;
    std::optional<Name> constructor;
    std::vector<Item> items;
    std::size_t level = 0;
    Production::Associativity associativity = Production::Associativity::unstated;
};

struct Syntax {
    Name name;
    std::vector<Alternative> alternatives;
};

struct Variant {
    Name name;
    std::vector<Sort> parts;
};

/// If the right side is one bare name it has both readings: an alias if there is such a sort, and else a variant.
struct Type {
    Name name;
    std::optional<Sort> alias;
    std::vector<Variant> variants;
};

struct Equation {
    Location location;
    Term head;
    Term value;
    std::vector<Premise> premises;
};

/// A function or a relation.
struct Callable {
    Name name;
    bool is_function = true;
    bool is_parameter = false;
    std::vector<Sort> inputs;
    std::vector<Sort> outputs;
    std::vector<Equation> equations;
};

struct Rule {
    Name name;
    std::vector<Premise> premises;
    Premise conclusion;
};

struct Check {
    Location location;
    std::vector<Term> heads;
    std::vector<Premise> premises;
    Severity severity = Severity::error;
    std::optional<Term> place;
    Term message;
    std::optional<Term> hint;
};

struct SortParameter {
    Name name;
    bool is_syntax = false;
};

struct SortBinding {
    Name formal;
    Sort effective;
};

struct RuleBinding {
    Name formal;
    Name effective;
};

/// An `import` or a `compose`.
struct Use {
    Name target;
    bool is_composition = false;
    bool is_built_in = false;  // the target is a name, and not a path
    std::vector<SortBinding> sorts;
    std::vector<RuleBinding> rules;
};

struct CommentMarks {
    Name open;
    std::optional<Name> close;
};

struct File {
    std::optional<Name> name;
    std::optional<Name> start;
    std::vector<Name> extensions;
    std::vector<CommentMarks> comments;
    std::vector<Use> uses;
    std::vector<SortParameter> sort_parameters;
    std::vector<Syntax> syntaxes;
    std::vector<Type> types;
    std::vector<Callable> callables;
    std::vector<Rule> rules;
    std::vector<Check> checks;
};

}  // namespace lockstep::custom::ast
