#include "data/expr.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep::data {

Expr reference(std::span<const Variable> variables, std::size_t index) {
    const Variable& variable = variables[index];
    return {Op::variable, variable.location, variable.name, {}, variable.type, static_cast<Value>(index)};
}

Expr constant(TypePtr type, Value value) {
    return {.op = Op::constant, .name = type->spell(value), .type = std::move(type), .value = value};
}

Expr operation(Op op, std::vector<Expr> operands) {
    if ((op == Op::conjunction || op == Op::disjunction) && operands.size() < 2) {
        return operands.empty() ? constant(boolean_type(), Value{op == Op::conjunction}) : std::move(operands.front());
    }
    return {.op = op, .operands = std::move(operands), .type = boolean_type()};
}

std::string key_of(const Expr& expr) {
    std::string key = std::to_string(static_cast<int>(expr.op)) + ":" + std::to_string(expr.value) + "(";
    for (const Expr& operand : expr.operands) {
        key += key_of(operand);
    }
    return key + ")";
}

Value evaluate(const Expr& expr, std::span<const Value> values) {
    const auto operand = [&](std::size_t i) { return evaluate(expr.operands[i], values); };
    const auto holds = [&](const Expr& part) { return evaluate(part, values) != 0; };
    switch (expr.op) {
        case Op::constant:
            return expr.value;
        case Op::variable:
            return values[expr.value];
        case Op::negation:
            return Value{operand(0) == 0};
        case Op::conjunction:
            return Value{std::ranges::all_of(expr.operands, holds)};
        case Op::disjunction:
            return Value{std::ranges::any_of(expr.operands, holds)};
        case Op::implication:
            return Value{operand(0) == 0 || operand(1) != 0};
        case Op::equal:
            return Value{operand(0) == operand(1)};
        case Op::not_equal:
            return Value{operand(0) != operand(1)};
        case Op::invalid:
        case Op::name:
            break;
    }
    throw std::logic_error("an unchecked expression was evaluated");
}

}  // namespace lockstep::data
