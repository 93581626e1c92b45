#include "data/scope.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::data {
namespace {

std::string values_hint(const Type& type) {
    return fmt::format("the values of {} are {}", type.name, listed(type.names, "and"));
}

}  // namespace

Scope::Scope(std::span<const Variable> variables) {
    add_values_of(boolean_type());
    for (const Variable& variable : variables) {
        add_values_of(variable.type);
    }
    Value index = 0;
    for (const Variable& variable : variables) {
        add(variable.name, {Op::variable, variable.type, index++});
    }
}

void Scope::add(const std::string& name, const Meaning& meaning) {
    if (meanings_.try_emplace(name, meaning).second) {
        names_.push_back(name);
    }
}

void Scope::add_values_of(const TypePtr& type) {
    Value value = 0;
    for (const std::string& name : type->names) {
        add(name, {Op::constant, type, value++});
    }
}

void Scope::resolve(Expr& expr, const TypePtr& wanted, Diagnostics& diagnostics) const {
    const auto found = meanings_.find(expr.name);
    if (found != meanings_.end()) {
        expr.op = found->second.op;
        expr.type = found->second.type;
        expr.value = found->second.value;
        return;
    }
    expr.op = Op::invalid;
    if (!diagnostics.full()) {
        const bool is_enumerator = wanted && wanted != boolean_type();
        diagnostics.error(expr.location, "unknown name " + in_quotes(expr.name),
                          suggestion(expr.name, names_,
                                     is_enumerator ? values_hint(*wanted) : "the model declares no such variable"));
    }
}

void Scope::check(Expr& expr, Diagnostics& diagnostics) const {
    checkpoint();
    const auto check_operands = [&](const std::string& role) {
        for (Expr& operand : expr.operands) {
            check(operand, boolean_type(), role, diagnostics);
        }
    };
    switch (expr.op) {
        case Op::name:
            resolve(expr, nullptr, diagnostics);
            return;
        case Op::invalid:
        case Op::constant:
        case Op::variable:
            return;
        case Op::negation:
            check_operands("'not'");
            break;
        case Op::conjunction:
            check_operands("'and'");
            break;
        case Op::disjunction:
            check_operands("'or'");
            break;
        case Op::implication:
            check_operands("'implies'");
            break;
        case Op::equal:
        case Op::not_equal:
            check(expr.operands[0], diagnostics);
            check(expr.operands[1], expr.operands[0].type,
                  "a comparison with " + in_quotes(expr.operands[0].location.text()), diagnostics);
            break;
    }
    expr.type = boolean_type();
}

void Scope::check(Expr& expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const {
    if (expr.op == Op::name) {
        resolve(expr, wanted, diagnostics);
    } else {
        check(expr, diagnostics);
    }
    if (!wanted || !expr.type || expr.type == wanted) {
        return;
    }
    const bool needs_comparison = wanted == boolean_type() && expr.op == Op::variable;
    diagnostics.error(expr.location,
                      fmt::format("{} has type {}, but {} needs {}", in_quotes(expr.location.text()), expr.type->name,
                                  role, wanted->name),
                      needs_comparison
                          ? fmt::format("compare it with a value, as in '{} == {}'", expr.name, expr.type->spell(0))
                          : values_hint(*wanted));
}

}  // namespace lockstep::data
