#include "data/scope.hpp"

#include <fmt/core.h>

#include <atomic>

#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/expr_size.hpp"
#include "data/flatten.hpp"
#include "data/terms.hpp"

namespace lockstep::data {
namespace {

/// Keeps the implications and conjunctions at the top, with their places, for warnings about premises.
Expr plain_condition(const Expr& expr, const Substitution& leaves) {
    if (is_plain(expr)) {
        return expr;
    }
    Flattened flat = flatten(expr, leaves);
    Expr result = both(negated(flat.fault), std::move(flat.cells.front()));
    if (is_false(flat.fault) && (expr.op == Op::implication || expr.op == Op::conjunction)) {
        result = operation(expr.op, expr.operands);
        for (Expr& operand : result.operands) {
            const Flattened part = flatten(operand, leaves);
            const Location location = operand.location;
            operand = is_false(part.fault) ? plain_condition(operand, leaves) : part.cells.front();
            operand.location = location;
        }
    }
    result.location = expr.location;
    return result;
}

}  // namespace

Scope::Scope(std::span<const Variable> variables) {
    const auto add_values_of = [&](const TypePtr& type) {
        for (Value value = 0; const std::string& name : type->names) {
            add(name, {.value = constant(type, value++)});
        }
    };
    add_values_of(boolean_type());
    for (const Variable& variable : variables) {
        add_values_of(variable.type);
    }
    for (std::size_t i = 0; i < variables.size(); ++i) {
        const auto& [name, type, location] = variables[i];
        if (!add(name, {.location = location, .value = reference(variables, i)})) {
            meanings_[name] = {.kind = Meaning::Kind::ambiguous, .type = type};
        }
    }
}

Scope::Scope(const Scope* outer)
    : outer_(outer), works_out_constants_(outer == nullptr || outer->works_out_constants_) {
    if (outer == nullptr) {
        add("false", {.value = truth(false)});
        add("true", {.value = truth(true)});
        add("bool", {.kind = Meaning::Kind::type, .type = boolean_type()});
    }
}

bool Scope::add(const std::string& name, Meaning meaning) {
    if (meanings_.contains(name)) {
        return false;
    }
    meanings_[name] = std::move(meaning);
    names_.push_back(name);
    return true;
}

void Scope::declare(const Name& name, Meaning meaning, Diagnostics& diagnostics) {
    meaning.location = name.location;
    if (!add(name.text, std::move(meaning))) {
        const Location& first = meanings_.at(name.text).location;
        diagnostics.error(name.location, fmt::format("the name {} is taken", in_quotes(name.text)),
                          first ? fmt::format("it is declared at {}:{}", first.source->name(), first.position().line)
                                : "it has a meaning in every model");
    }
}

void Scope::add_shortcut(const std::string& name, const Meaning* meaning) {
    static const Meaning ambiguous{.kind = Meaning::Kind::ambiguous};
    const auto [entry, is_new] = shortcuts_.try_emplace(name, meaning);
    if (is_new) {
        names_.push_back(name);
    } else {
        entry->second = &ambiguous;
    }
}

Scope& Scope::open() { return *inner_.emplace_back(std::make_unique<Scope>(this)); }

const Meaning* Scope::find(const std::string& name) const {
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
        if (const auto found = scope->meanings_.find(name); found != scope->meanings_.end()) {
            return &found->second;
        }
    }
    const Meaning* shortcut = nullptr;
    for (const Scope* scope = this; scope != nullptr && shortcut == nullptr; scope = scope->outer_) {
        shortcut = scope->find_within(name);
    }
    return shortcut;
}

const Meaning* Scope::find_within(const std::string& name) const {
    if (const auto found = meanings_.find(name); found != meanings_.end()) {
        return &found->second;
    }
    const auto found = shortcuts_.find(name);
    return found == shortcuts_.end() ? nullptr : found->second;
}

std::vector<std::string> Scope::names() const {
    std::vector<std::string> all = outer_ == nullptr ? std::vector<std::string>() : outer_->names();
    all.insert(all.end(), names_.begin(), names_.end());
    return all;
}

void Scope::check(Expr& expr, Diagnostics& diagnostics) const { check(expr, nullptr, {}, diagnostics); }

void Scope::check(Expr& expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const {
    Checker(*this, diagnostics).check(expr, wanted, role);
}

Expr Scope::check_condition(Expr& expr, Diagnostics& diagnostics) const {
    check(expr, boolean_type(), "a property", diagnostics);
    if (diagnostics.has_errors() || is_plain(expr)) {
        return truth(false);
    }
    std::unordered_map<std::size_t, Expr> cells;
    for_each_variable(expr, [&](const Expr& variable) {
        std::vector<Variable> scalars;
        append_cells(scalars, {variable.name, variable.type, variable.location});
        for (std::size_t i = 0; i < scalars.size(); ++i) {
            cells[variable.value + i] = reference(scalars, i);
            cells[variable.value + i].value += variable.value;
        }
    });
    for_each_use(expr, Op::at, [&](const Expr& at) {
        diagnostics.error(at.location, "a property cannot read old values", "keep the value in a variable");
    });
    std::size_t size = 0;
    const auto count = [&](Expr value) {
        size += size_of(value);
        if (size > max_operations / 10) {
            throw InputError(expr.location, "this condition is too large once its functions are written out",
                             fmt::format("the limit is {}; keep a part of it in a variable",
                                         counted(max_operations / 10, "operation")));
        }
        return value;
    };
    const Substitution leaves{[&](std::size_t cell, Moment) { return cells.at(cell); }, outermost().is_active, count};
    Expr fault = flatten(expr, leaves).fault;
    expr = plain_condition(expr, leaves);
    return fault;
}

Expr Scope::constant_of(Expr expr, const TypePtr& wanted, const std::string& role, Diagnostics& diagnostics) const {
    Checker checker(*this, diagnostics);
    checker.check(expr, wanted, role);
    checker.require_constant(expr, role);
    return expr;
}

TypePtr Scope::type_of(const Expr& syntax, Diagnostics& diagnostics) const {
    return Checker(*this, diagnostics).type_of(syntax);
}

TypePtr Scope::index_type_of(const Expr& syntax, Diagnostics& diagnostics) const {
    return Checker(*this, diagnostics).index_type_of(syntax);
}

Value Scope::fresh_local() {
    static std::atomic<Value> count;
    return count++;
}

std::optional<Cells> constant_cells(const Expr& expr) {
    if (expr.op != Op::compose) {
        return expr.op == Op::constant ? std::optional(Cells{expr.value}) : std::nullopt;
    }
    Cells all = blank_of(expr.type);
    auto next = all.begin();
    for (const Expr& operand : expr.operands) {
        const std::optional<Cells> part = constant_cells(operand);
        if (!part) {
            return std::nullopt;
        }
        next = std::ranges::copy(*part, next).out;
    }
    return all;
}

std::optional<std::string> dotted_name(const Expr& syntax) {
    if (syntax.op == Op::name && syntax.operands.empty()) {
        return syntax.name;
    }
    const bool is_field = syntax.op == Op::form && syntax.name == "." && syntax.operands.size() == 2;
    const std::optional<std::string> start = is_field ? dotted_name(syntax.operands[0]) : std::nullopt;
    return start ? std::optional(*start + "." + syntax.operands[1].name) : std::nullopt;
}

}  // namespace lockstep::data
