#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/type.hpp"

namespace lockstep::data {

enum class Op : std::uint8_t {
    invalid,      // stands where an error was reported
    name,         // checking turns it into a constant or a variable; only an extended grammar gives it operands
    constant,     // `value`
    variable,     // `value` is its place in the scope
    negation,     // one operand
    conjunction,  // two or more, so that a long chain makes no deep tree
    disjunction,  // two or more
    implication,
    equal,
    not_equal,
};

struct Expr {
    Op op = Op::invalid;
    Location location;
    std::string name;  // as written, for a name, a constant or a variable
    std::vector<Expr> operands;
    TypePtr type;  // set by checking, unless it found an error
    Value value = 0;
};

/// The checked expression that reads one of the variables.
Expr reference(std::span<const Variable> variables, std::size_t index);

Expr constant(TypePtr type, Value value);

/// A checked Boolean expression. A conjunction or a disjunction may be given fewer than two operands.
Expr operation(Op op, std::vector<Expr> operands);

/// The value of a checked expression, where variable i has `values[i]`.
Value evaluate(const Expr& expr, std::span<const Value> values);

/// A text that two checked expressions share only if they have the same structure.
std::string key_of(const Expr& expr);

/// Calls `visit` on each occurrence of a variable in a checked expression.
template <class Visit>
void for_each_variable(const Expr& expr, const Visit& visit) {
    if (expr.op == Op::variable) {
        visit(expr);
    }
    for (const Expr& operand : expr.operands) {
        for_each_variable(operand, visit);
    }
}

}  // namespace lockstep::data
