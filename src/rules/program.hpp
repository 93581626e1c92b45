#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep::rules {

/// What a term is built with. The constructors of a program are numbered from `first_constructor`.
using Symbol = std::uint32_t;

namespace symbol {
constexpr Symbol number = 0;
constexpr Symbol text = 1;
constexpr Symbol no = 2;
constexpr Symbol yes = 3;
constexpr Symbol nil = 4;
constexpr Symbol cons = 5;   // an element, and the rest of the list
constexpr Symbol tuple = 6;  // two or more parts
constexpr Symbol map = 7;    // a key and its value for each entry, in the order of the keys
}  // namespace symbol
constexpr Symbol first_constructor = 8;

/// A place in `Program::definitions`.
using DefinitionId = std::uint32_t;

/// A variable of a clause. Each has one pattern that binds it, which comes before its uses.
using Slot = std::uint32_t;

struct Pattern {
    enum class Kind : std::uint8_t {
        any,
        bind,       // `slot`; with an operand, the term must match that too
        same,       // equal to the value of `slot`
        number,     // `number`
        text,       // `text`
        construct,  // `symbol`, which is not `number`, `text` or `map`, with these operands
    };

    Kind kind = Kind::any;
    Slot slot = 0;
    Symbol symbol = 0;
    std::int64_t number = 0;
    std::string text;
    std::vector<Pattern> operands;
};

/// Each evaluates all its operands, from left to right. A *fault* ends the whole evaluation with a message.
enum class Builtin : std::uint8_t {
    negation,
    equal,
    less,  // in the order of terms
    less_equal,
    add,  // these five have a fault if the result is beyond `data::max_magnitude`
    subtract,
    multiply,
    divide,       // rounds down; a fault unless the divisor is positive
    modulo,       // the same
    concatenate,  // two lists
    contains,     // a list and a value
    length,       // of a list
    element,      // of a list, at an index from 0; a fault unless it has one there
    range,        // the list of the numbers from the first to the second, both included
    reverse,
    sort,     // the list in the order of terms, without repeats
    to_map,   // from a list of pairs; of two with one key the later counts
    entries,  // a map as a list of pairs, in the order of the keys
    has_key,  // a map and a key
    lookup,   // a map and a key; a fault unless it has the key
    store,    // a map, a key and a value
    erase,    // a map and a key
    format,   // the text made of its operands, each as `Terms::show` gives it
    join,     // a list and a text: the elements as `Terms::show` gives them, with the text between each two
    fail,     // a text; always a fault, with that message
};

struct Premise;

struct Expr {
    enum class Kind : std::uint8_t {
        number,         // `number`
        text,           // `text`
        variable,       // `slot`
        model,          // the syntax tree of the model
        construct,      // `symbol`, which is not `number`, `text` or `map`, with these operands
        call,           // of the function `definition`
        builtin,        // `builtin`
        conditional,    // a Boolean and two operands, of which only the one that it picks is evaluated
        comprehension,  // the list of the values of the one operand, for each solution of `premises` in order
        exists,         // whether `premises` have a solution
    };

    Kind kind = Kind::number;
    Location location;
    Slot slot = 0;
    Symbol symbol = 0;
    DefinitionId definition = 0;
    Builtin builtin = Builtin::negation;
    std::int64_t number = 0;
    std::string text;
    std::vector<Expr> operands;
    std::vector<Premise> premises;
};

/// Premises are solved from first to last, and each solution of one is tried with those after it.
struct Premise {
    enum class Kind : std::uint8_t {
        test,    // the one value is true
        match,   // the one value matches the one pattern
        member,  // each element of the one value, a list, that matches the one pattern, in order
        derive,  // each answer of the relation `definition` to the values that matches the patterns
    };

    Kind kind = Kind::test;
    Location location;
    DefinitionId definition = 0;
    std::vector<Expr> values;
    std::vector<Pattern> patterns;
};

/// An equation of a function, or an inference rule of a relation.
struct Clause {
    std::string name;  // empty for an equation
    Location location;
    std::vector<Pattern> inputs;
    std::vector<Premise> premises;
    std::vector<Expr> outputs;       // one for an equation
    std::vector<std::string> slots;  // the names of its variables
};

/// The value of a function is that of its first equation whose patterns match and whose premises have a solution, under
/// the first solution. It is a fault if there is none. The answers of a relation are the least set that is closed under
/// its rules. Where their order shows, which is in an equation and a comprehension, it is the order of terms.
///
/// A goal may depend on itself only through the premises of rules. Through a function, `exists` or a comprehension
/// that is a fault.
struct Definition {
    std::string name;
    Location location;
    bool is_function = true;
    std::size_t inputs = 0;
    std::size_t outputs = 1;
    std::vector<Clause> clauses;
};

struct Constructor {
    std::string name;
    std::size_t arity = 0;
    bool is_syntax = false;  // the grammar yields it
};

/// Functions and relations over ground terms, with their names resolved and their sorts checked.
struct Program {
    std::vector<Constructor> constructors;
    std::vector<Definition> definitions;

    const Constructor& constructor(Symbol symbol) const { return constructors[symbol - first_constructor]; }
};

}  // namespace lockstep::rules
