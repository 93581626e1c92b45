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

Expr truth(bool value) { return constant(boolean_type(), Value{value}); }

Expr number(Value value) { return constant(integer_type(value, value), value); }

Expr literal(const TypePtr& type, std::span<const Value> cells) {
    if (type->is_scalar()) {
        return constant(type, cells.front());
    }
    Expr expr{.op = Op::compose, .operands = std::vector<Expr>(cells.size()), .type = type};
    std::ranges::transform(type->cells, cells, expr.operands.begin(), constant);
    return expr;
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

bool is_plain(const Expr& expr) {
    return expr.op >= Op::constant && expr.op <= Op::conditional && expr.type && expr.type->is_scalar() &&
           std::ranges::all_of(expr.operands, is_plain);
}

Value evaluate(const Expr& expr, std::span<const Value> values, std::span<const Value> locals) {
    const auto operand = [&](std::size_t i) { return evaluate(expr.operands[i], values, locals); };
    const auto holds = [&](const Expr& part) { return evaluate(part, values, locals) != 0; };
    switch (expr.op) {
        case Op::constant:
            return expr.value;
        case Op::variable:
            return values[expr.value];
        case Op::local:
            return locals[expr.value];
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
        case Op::less:
            return Value{operand(0) < operand(1)};
        case Op::less_equal:
            return Value{operand(0) <= operand(1)};
        case Op::add:
            return operand(0) + operand(1);
        case Op::subtract:
            return operand(0) - operand(1);
        case Op::multiply:
            return operand(0) * operand(1);
        case Op::divide:
            return operand(0) / std::max<Value>(1, operand(1));
        case Op::modulo:
            return operand(0) % std::max<Value>(1, operand(1));
        case Op::conditional:
            return operand(operand(0) != 0 ? 1 : 2);
        default:
            throw std::logic_error("an expression that is not plain was evaluated");
    }
}

}  // namespace lockstep::data
