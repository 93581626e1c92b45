#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/type.hpp"

namespace lockstep::data {

enum class Op : std::uint8_t {
    // Before checking
    invalid,  // stands where an error was reported
    name,     // with operands, a call
    form,     // other syntax, which `name` tells; see `ExprParser`

    // Plain operations. They work on scalars, and have a value whatever their operands are.
    constant,     // `value`
    variable,     // `value` is the number of its first cell
    local,        // `value` is its number
    negation,     // one operand
    conjunction,  // two or more, so that a long chain makes no deep tree
    disjunction,  // two or more
    implication,
    equal,
    not_equal,
    less,
    less_equal,
    add,
    subtract,
    multiply,
    divide,       // of a number that is not negative by one that is positive; otherwise the value is of no use
    modulo,       // the same
    conditional,  // a condition and two values

    // The rest, which `flatten` removes. Before that, `variable`, `local`, `equal`, `not_equal` and `conditional` may
    // have values of any type.
    quotient,   // rounded down; a fault unless the divisor is positive
    remainder,  // the same
    fit,        // the operand; a fault unless the type has its value
    require,    // the second operand; a fault unless the first holds, which `name` puts in words
    compose,    // the cells of the operands in a row, and blank ones after them
    part,       // the cells of the operand from number `value` on
    element,    // of an array or a list, at an index; a fault unless it has one there
    append,     // a list with one more element; a fault if it is full
    tail,       // a list without its first element; a fault if it is empty
    let,        // the second operand, in which local `value` is the first
    at,         // the operand, with the variables as they are in the `Moment` `value`
    active,     // whether the machine's state number `value` is active
};

/// Which values of the variables are read.
enum class Moment : std::uint8_t { implied, old, now };

struct Expr {
    Op op = Op::invalid;
    Location location;
    std::string name;  // as written, for a name, a constant or a variable
    std::vector<Expr> operands;
    TypePtr type;  // set by checking, unless it found an error; for an integer, the values that it can have
    Value value = 0;
};

/// The checked expression that reads one of the variables.
Expr reference(std::span<const Variable> variables, std::size_t index);

Expr constant(TypePtr type, Value value);
Expr truth(bool value);
Expr number(Value value);

/// A constant of any type.
Expr literal(const TypePtr& type, std::span<const Value> cells);

/// A checked Boolean expression. A conjunction or a disjunction may be given fewer than two operands.
Expr operation(Op op, std::vector<Expr> operands);

/// Whether it has only plain operations, on scalars.
bool is_plain(const Expr& expr);

/// The value of a plain expression, where variable i has `values[i]`.
Value evaluate(const Expr& expr, std::span<const Value> values, std::span<const Value> locals = {});

/// A text that two checked expressions share only if they have the same structure.
std::string key_of(const Expr& expr);

/// Calls `visit` on each part of an expression that has this operation.
template <class Visit>
void for_each_use(const Expr& expr, Op op, const Visit& visit) {
    if (expr.op == op) {
        visit(expr);
    }
    for (const Expr& operand : expr.operands) {
        for_each_use(operand, op, visit);
    }
}

template <class Visit>
void for_each_variable(const Expr& expr, const Visit& visit) {
    for_each_use(expr, Op::variable, visit);
}

}  // namespace lockstep::data
