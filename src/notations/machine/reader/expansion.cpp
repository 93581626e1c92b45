#include "notations/machine/reader/expansion.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::machine {

void Expansion::require_room(std::size_t count, std::size_t most, std::string_view what, const Location& location) {
    checkpoint();
    if (count > most) {
        diagnostics.error(location, fmt::format("the machine has more than {} {}", format_count(most), what),
                          "that is the limit with all copies written out; narrow the ranges");
    }
    if (count > most || diagnostics.full()) {
        diagnostics.throw_if_errors();
    }
}

void Expansion::grow(std::size_t amount, const Location& location) {
    require_room(size += amount, max_size, "declarations, actions and operations", location);
}

void Expansion::grow(const data::Expr& expr, const Location& location) {
    grow(1, location);
    for (const data::Expr& operand : expr.operands) {
        grow(operand, location);
    }
}

data::Expr Expansion::checked(const data::Scope& scope, data::Expr expr, const data::TypePtr& wanted,
                              const std::string& role) {
    const Location location = expr.location;
    scope.check(expr, wanted, role, diagnostics);
    grow(expr, location);
    return expr;
}

data::Expr Expansion::checked_number(const data::Scope& scope, data::Expr expr, const std::string& role) {
    expr = checked(scope, std::move(expr), nullptr, role);
    if (expr.type && !expr.type->is_integer()) {
        diagnostics.error(expr.location, fmt::format("{} has type {}, but {} needs a number",
                                                     in_quotes(expr.location.text()), expr.type->name, role));
        return {.location = expr.location};
    }
    return expr;
}

void Expansion::repeat(const data::Scope& scope, const data::Parameter& counter,
                       const std::function<void(const data::Scope&)>& visit) {
    const data::TypePtr type = scope.index_type_of(counter.type, diagnostics);
    if (!type) {
        return;
    }
    for (data::Value value = type->low; value <= type->high && (value == type->low || !diagnostics.has_errors());
         ++value) {
        grow(action_size, counter.name.location);
        data::Scope inside(&scope);
        inside.add(counter.name.text, {.location = counter.name.location, .value = exact(type, value)});
        visit(inside);
    }
}

data::Expr exact(const data::TypePtr& type, data::Value value) {
    return type->is_integer() ? data::number(value) : data::constant(type, value);
}

}  // namespace lockstep::machine
