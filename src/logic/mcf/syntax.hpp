#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep::logic::mcf {

struct Sort {
    /// Of an `opaque` sort, only the values in the model's labels are known.
    enum class Kind : std::uint8_t { boolean, positive, natural, integer, list, enumeration, opaque };

    Kind kind = Kind::opaque;
    std::string name;
    std::vector<std::string> values;  // of an enumeration, or the constructors of another declared sort

    bool is_number() const { return kind >= Kind::positive && kind <= Kind::integer; }
};

/// A data variable. Its slot is the number of data variables in scope around it.
struct Binder {
    std::string name;
    Location location;
    Sort sort;
    std::size_t slot = 0;
};

constexpr std::size_t max_slots = 64;

enum class Kind : std::uint8_t {
    // In state formulas, action formulas and data alike
    truth,
    falsity,
    negation,
    conjunction,
    disjunction,
    implication,
    forall,  // one binder
    exists,
    val,
    // State formulas
    box,  // a regular formula and a state formula
    diamond,
    mu,  // the body, and then the first value of each binder
    nu,
    recursion,  // with its arguments
    // Regular formulas
    choice,
    sequence,
    star,
    plus,
    // Action formulas
    multi_action,  // of actions; `tau` has none
    action,
    label_text,
    // Data
    number,
    name,  // checking turns it into one of the next four
    bound,
    variable,
    constructor,
    call,  // of a built-in function or operator, by name
    list,
};

struct Node {
    Kind kind = Kind::truth;
    Location location;
    std::string name;
    std::vector<Node> operands;
    std::vector<Binder> binders;
    std::size_t index = 0;  // the slot of a bound variable, or the number of a model's variable

    // From the checker
    std::uint64_t slots = 0;   // a bit for each variable in it that is bound outside it
    bool reads_state = false;  // it has a model's variable in it

    bool is_regular() const { return kind >= Kind::choice && kind <= Kind::plus; }
};

struct Claim {
    Node formula;
    std::map<std::string, Sort> sorts;  // those declared

    /// The operators at which a binder ends, although it could go on, and the formula if all binders did go on.
    std::vector<Location> early_ends;
    std::optional<Node> wide_reading;
};

}  // namespace lockstep::logic::mcf
