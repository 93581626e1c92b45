#include "data/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/compute.hpp"
#include "data/skim.hpp"
#include "data/terms.hpp"

namespace lockstep::data {
namespace {

std::string values_hint(const Type& type) {
    return type.names.empty() ? "" : fmt::format("the values of {} are {}", type.name, listed(type.names, "and"));
}

/// Whether it can only be understood with a type to go by.
bool needs_type(const Expr& syntax) {
    return syntax.op == Op::form && (syntax.name == "[]" || syntax.name == "{}" || syntax.name == "for");
}

}  // namespace

Expr typed(Op op, TypePtr type, std::vector<Expr> operands, const Location& location, Value value) {
    return {op, location, {}, std::move(operands), std::move(type), value};
}

void Checker::reject(Expr& expr, const std::string& message, const std::string& hint) {
    diagnostics_.error(expr.location, message, hint);
    expr = {.location = expr.location};
}

void Checker::mismatch(Expr& expr, const std::string& role, const std::string& needed, const std::string& hint) {
    const std::string found = expr.type->is_integer() ? "is a number" : "has type " + expr.type->name;
    reject(expr, fmt::format("{} {}, but {} needs {}", in_quotes(expr.location.text()), found, role, needed), hint);
}

void Checker::within(const Scope& scope, const std::function<void()>& work) {
    const Scope* const outer = std::exchange(scope_, &scope);
    work();
    scope_ = outer;
}

void Checker::check(Expr& expr, const TypePtr& wanted, const std::string& role) {
    const bool is_numeral = expr.op == Op::constant;
    infer(expr, wanted);
    if (!wanted || !expr.type || is_same(expr.type, wanted)) {
        return;
    }
    if (!wanted->is_integer() || !expr.type->is_integer()) {
        const bool needs_comparison = wanted == boolean_type() && expr.op == Op::variable && expr.type->is_scalar();
        mismatch(expr, role, wanted->name,
                 needs_comparison ? fmt::format("compare it with a value, as in '{} == {}'", expr.name,
                                                expr.type->spell(expr.type->low))
                                  : values_hint(*wanted));
    } else if (is_numeral && !wanted->contains(expr.value)) {
        reject(expr, fmt::format("{} needs a value in {}, and {} is not", role, wanted->name, expr.value),
               "widen the range, or choose another value");
    } else if (!wanted->contains(expr.type->low) || !wanted->contains(expr.type->high)) {
        const Location location = expr.location;
        expr = typed(Op::fit, wanted, {std::move(expr)}, location);
    }
}

void Checker::check_number(Expr& expr, const std::string& role) {
    infer(expr, nullptr);
    if (expr.type && !expr.type->is_integer()) {
        mismatch(expr, role, "a number", "other values are compared with '==' and '!='");
    }
}

/// Two numbers, or two values of one type.
void Checker::check_alike(Expr& a, Expr& b, const TypePtr& expected, const std::string& role) {
    const bool swaps = !expected && needs_type(a);
    Expr& first = swaps ? b : a;
    Expr& second = swaps ? a : b;
    infer(first, expected);
    if (first.type && first.type->is_integer()) {
        check_number(second, role);
    } else if (first.type || !needs_type(second)) {
        check(second, first.type, role);
    }
}

void Checker::require_constant(Expr& expr, const std::string& role) {
    if (!expr.type || constant_cells(expr)) {
        return;
    }
    std::set<Value> bound;
    for_each_use(expr, Op::let, [&](const Expr& let) { bound.insert(let.value); });
    bool varies = false;
    for (const Op leaf : {Op::variable, Op::active, Op::local}) {
        for_each_use(expr, leaf,
                     [&](const Expr& use) { varies = varies || leaf != Op::local || !bound.contains(use.value); });
    }
    try {
        if (!varies) {
            const Location location = expr.location;
            const Cells cells = compute(expr, {});
            expr = expr.type->is_integer() ? number(cells.front()) : literal(expr.type, cells);
            expr.location = location;
            return;
        }
    } catch (const Fault& fault) {
        expr.location = fault.location ? fault.location : expr.location;
        reject(expr, fault.what(), role + " has no value");
        return;
    }
    reject(expr, role + " must be a constant", "it can use numbers, constants, parameters of components and functions");
}

/// Replaces an operation on constants by its value. A fault is left for the step that meets it.
void Checker::work_out(Expr& expr) const {
    const auto is_constant = [](const Expr& operand) { return constant_cells(operand).has_value(); };
    if (!scope_->works_out_constants() || !expr.type || expr.operands.empty() || expr.op == Op::compose ||
        !std::ranges::all_of(expr.operands, is_constant)) {
        return;
    }
    try {
        const Cells cells = compute(expr, {});
        const Location location = expr.location;
        expr = expr.type->is_integer() ? number(cells.front()) : literal(expr.type, cells);
        expr.location = location;
    } catch (const Fault&) {
        return;
    }
}

void Checker::infer(Expr& expr, const TypePtr& expected) {
    checkpoint();
    ++operations_;
    ++depth_;
    // Only where there are functions and constants can an expression outgrow its text.
    if (scope_->works_out_constants() && (operations_ > Scope::max_operations || depth_ > 2 * Parser::max_depth)) {
        throw InputError(expr.location,
                         "this expression grows too large as its functions and quantifiers are written out",
                         fmt::format("the limits are {} operations and {} levels; a function may only call itself as "
                                     "often as its constant arguments tell",
                                     format_count(Scope::max_operations), format_count(2 * Parser::max_depth)));
    }
    const Location location = expr.location;
    switch (expr.op) {
        case Op::name:
        case Op::form:
            if (expr.op == Op::form && expr.name != "." && expr.name != "[") {
                infer_form(expr, expected);
            } else if (expr.op == Op::name && !expr.operands.empty()) {
                call(expr, expected);
            } else if (const Meaning* meaning = meaning_of(expr, expected)) {
                become(expr, *meaning);
            }
            break;
        case Op::negation:
        case Op::conjunction:
        case Op::disjunction:
        case Op::implication:
            connective(expr);
            break;
        case Op::equal:
        case Op::not_equal:
            check_alike(expr.operands[0], expr.operands[1], nullptr,
                        "a comparison with " + in_quotes(expr.operands[0].location.text()));
            expr.type = boolean_type();
            break;
        case Op::conditional:
            conditional(expr, expected);
            break;
        case Op::invalid:
        case Op::constant:
            break;
        default:
            arithmetic(expr);
    }
    if (!std::ranges::all_of(expr.operands, [](const Expr& operand) { return operand.type != nullptr; })) {
        expr = {};
    }
    expr.location = location;
    work_out(expr);
    --depth_;
}

void Checker::infer_form(Expr& expr, const TypePtr& expected) {
    const std::string& form = expr.name;
    if (form == ">" || form == ">=") {
        expr.op = form == ">" ? Op::less : Op::less_equal;
        std::swap(expr.operands[0], expr.operands[1]);
        arithmetic(expr);
    } else if (form == "-") {
        expr.op = Op::subtract;
        expr.operands.insert(expr.operands.begin(), number(0));
        arithmetic(expr);
    } else if (form == "is") {
        constructor_test(expr);
    } else if (form == "in") {
        membership(expr);
    } else if (form == "[]") {
        sequence(expr, expected);
    } else if (form == "{}") {
        record(expr, expected);
    } else {
        quantifier(expr, expected);
    }
}

void Checker::connective(Expr& expr) {
    const std::string role = expr.op == Op::negation      ? "'not'"
                             : expr.op == Op::conjunction ? "'and'"
                             : expr.op == Op::disjunction ? "'or'"
                                                          : "'implies'";
    expr.type = boolean_type();
    for (Expr& operand : expr.operands) {
        check(operand, boolean_type(), role);
        // What follows a constant that decides may make no sense, as in `i > 0 and lift[i - 1].Idle`.
        const bool is_last = &operand == &expr.operands.back();
        if (scope_->works_out_constants() && !is_last && operand.op == Op::constant &&
            (operand.value != 0) == (expr.op == Op::disjunction)) {
            for (const Expr& rest : std::span(expr.operands).subspan(&operand - expr.operands.data() + 1)) {
                skim(rest, *scope_, boolean_type());
            }
            expr.operands.resize(&operand - expr.operands.data() + 1);
            expr = expr.op == Op::implication ? truth(true) : operation(expr.op, std::move(expr.operands));
            return;
        }
    }
}

void Checker::arithmetic(Expr& expr) {
    for (Expr& operand : expr.operands) {
        check_number(operand, in_quotes(expr.name));
    }
    const TypePtr& a = expr.operands[0].type;
    const TypePtr& b = expr.operands[1].type;
    if (a && b) {
        expr.type = expr.op == Op::less || expr.op == Op::less_equal ? boolean_type() : range_of(expr.op, *a, *b);
        if (!expr.type) {
            reject(expr, "this calculation could overflow",
                   fmt::format("no part of it may pass {}; narrow the ranges", format_count(max_magnitude)));
        }
    }
}

/// With a constant condition only one side is checked, which is how a function stops calling itself.
void Checker::conditional(Expr& expr, const TypePtr& expected) {
    std::vector<Expr>& parts = expr.operands;
    check(parts[0], boolean_type(), "'if'");
    if (!parts[0].type) {
        return;
    }
    if (parts[0].op == Op::constant) {
        skim(parts[parts[0].value != 0 ? 2 : 1], *scope_, expected);
        expr = Expr(std::move(parts[parts[0].value != 0 ? 1 : 2]));
        infer(expr, expected);
        return;
    }
    check_alike(parts[1], parts[2], expected, "the other side of 'if'");
    expr.type = parts[1].type && parts[2].type ? hull_of(parts[1].type, parts[2].type) : nullptr;
}

}  // namespace lockstep::data
