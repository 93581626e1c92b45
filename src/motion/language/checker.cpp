#include "motion/language/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "motion/language/expressions.hpp"

namespace lockstep::motion {
namespace {

using Form = syntax::Term::Form;
using Op = Expr::Op;
using Result = Checker::Result;

/// "write it in mm, cm or m"
std::string advice_on(Dimension dimension) {
    std::vector<std::string> names;
    for (const Unit& unit : units()) {
        if (unit.dimension == dimension) {
            names.push_back(unit.name);
        }
    }
    return dimension == Dimension{} ? "leave out the unit, or divide by a value of the same unit"
           : names.empty()          ? "both sides need the same unit"
                                    : describe(dimension) + " is written in " + listed(names, "or");
}

}  // namespace

Checker::Checker(const syntax::File& file, Model& model, Diagnostics& diagnostics)
    : file_(file),
      model_(model),
      diagnostics_(diagnostics),
      builder_(model, diagnostics),
      objects_("object", "declare it with 'object'", diagnostics),
      geometries_("model", "declare it, as in: model Actuals predefined", diagnostics),
      functions_("function", "declare it, as in: function Angle(1): dg", diagnostics),
      definitions_("constant or expression", "declare it with 'constant' or 'define'", diagnostics),
      restrictions_("restriction", "declare it with 'restriction'", diagnostics),
      meanings_(file.definitions.size()) {
    const auto declare = [](Names& names, const auto& declarations) {
        for (const auto& declaration : declarations) {
            names.declare(declaration.name);
        }
    };
    for (const syntax::Name& object : file.objects) {
        objects_.declare(object);
    }
    functions_.declare({"Distance", {}});
    declare(functions_, file.functions);
    declare(geometries_, file.geometries);
    declare(definitions_, file.definitions);
    declare(restrictions_, file.restrictions);
}

std::nullopt_t Checker::error(const Location& location, std::string message, std::string hint) {
    diagnostics_.error(location, std::move(message), std::move(hint));
    return std::nullopt;
}

Result Checker::add(Expr expr, std::span<const Result> operands) {
    for (const Result& operand : operands) {
        if (!operand) {
            return std::nullopt;
        }
        expr.operands.push_back(*operand);
    }
    return builder_.add(std::move(expr));
}

Result Checker::add(Op op, const Location& location, std::initializer_list<Result> operands) {
    return add({.op = op, .location = location}, operands);
}

Result Checker::condition(const Term& term, bool in_property) {
    const Result expr = any(term);
    if (expr && !is_condition(model_.exprs[*expr])) {
        return error(term.location, "expected a condition, found " + describe(model_.exprs[*expr].dimension),
                     "compare it with something, as in '< 35 mm'");
    }
    if (expr && !in_property && builder_.is_about_limits(*expr)) {
        return error(term.location, "only a property can speak of restrictions and limits",
                     "'active', 'still' and 'limit' describe the result of a step");
    }
    return expr;
}

Result Checker::number(const Term& term) {
    const Result expr = any(term);
    if (expr && is_condition(model_.exprs[*expr])) {
        return error(term.location, "expected a number, found a condition", "conditions are joined by '&&' and '||'");
    }
    return expr;
}

/// A bare zero takes the dimension that is asked of it.
bool Checker::fits(ExprId expr, Dimension dimension) {
    if (bare_zeros_.contains(expr)) {
        model_.exprs[expr].dimension = dimension;
    }
    return model_.exprs[expr].dimension == dimension;
}

bool Checker::agree(ExprId left, ExprId right, const Location& place, const std::string& verb) {
    const Dimension first = model_.exprs[left].dimension;
    const Dimension second = model_.exprs[right].dimension;
    if (fits(right, first) || fits(left, second)) {
        return true;
    }
    error(place, fmt::format("cannot {} {} and {}", verb, describe(first), describe(second)),
          advice_on(first == Dimension{} ? second : first));
    return false;
}

Result Checker::quantity(const Term& term, Dimension dimension, const std::string& role) {
    const Result expr = number(term);
    if (expr && !fits(*expr, dimension)) {
        return error(
            term.location,
            fmt::format("{} is {}, but this is {}", role, describe(dimension), describe(model_.exprs[*expr].dimension)),
            advice_on(dimension));
    }
    return expr;
}

std::optional<Number> Checker::constant(const Term& term, Dimension dimension, const std::string& role) {
    const Result expr = quantity(term, dimension, role);
    if (expr && model_.exprs[*expr].op != Op::number) {
        return error(term.location, role + " must be a constant", "it cannot use a reading, or divide by zero");
    }
    return expr ? std::optional(model_.exprs[*expr].number) : std::nullopt;
}

Result Checker::any(const Term& term) {
    constexpr std::size_t max_depth = 2000;
    checkpoint();
    if (depth_ == max_depth) {
        return error(term.location, "this is reached through more than 2000 names and operators",
                     "that is the limit for named expressions that use one another");
    }
    ++depth_;
    const Result expr = by_form(term);
    --depth_;
    return expr;
}

Result Checker::by_form(const Term& term) {
    switch (term.form) {
        case Form::missing:
            break;
        case Form::number:
            return literal(term);
        case Form::truth:
            return add(term.head.text == "true" ? Op::conjunction : Op::disjunction, term.location, {});
        case Form::reference:
            return named(term);
        case Form::call:
            return call(term);
        case Form::prefix:
            return term.head.text == "-" ? signed_value(term, Op::negative)
                                         : add(Op::negation, term.location, {condition(term.parts[0], true)});
        case Form::limit:
            return error(term.location, "a limit in force can only be compared with a value",
                         "as in: absolute limit CArm[Rotation] <= 2 dgps");
        case Form::chain:
            const std::string& symbol = term.operators[0].text;
            return symbol == "&&" || symbol == "||" || symbol == "=>" ? connective(term)
                   : symbol.find_first_of("<>=") != std::string::npos ? comparison(term)
                                                                      : arithmetic(term);
    }
    return std::nullopt;
}

const Unit* Checker::unit(const syntax::Name& name) {
    const Unit* const found = find_unit(name.text);
    if (found == nullptr) {
        std::vector<std::string> names;
        std::ranges::transform(units(), std::back_inserter(names), &Unit::name);
        error(name.location, "unknown unit " + in_quotes(name.text), "the units are " + listed(names, "and"));
    } else if (name.location.source == model_.source) {
        ++unit_uses_[found];
    }
    return found;
}

Result Checker::literal(const Term& term) {
    Expr expr{.location = term.location, .number = *term.number};
    const bool is_bare_zero = term.head.text.empty() && expr.number == 0;
    if (!term.head.text.empty()) {
        const Unit* const found = unit(term.head);
        if (found == nullptr) {
            return std::nullopt;
        }
        expr.number *= found->size;
        expr.dimension = found->dimension;
    }
    const Result added = builder_.add(std::move(expr));
    if (added && is_bare_zero) {
        bare_zeros_.insert(*added);
    }
    return added;
}

Result Checker::named(const Term& term) {
    if (term.index || (!definitions_.has(term.head.text) && functions_.has(term.head.text))) {
        return error(term.location, "expected a value, found " + in_quotes(term.location.text()),
                     "a function has a model and objects, as in Distance[Actuals](Table, CArm)");
    }
    const std::optional<std::size_t> found = definitions_.find(term.head);
    if (found && meanings_[*found].progress == Meaning::Progress::open) {
        return error(term.location, in_quotes(term.head.text) + " is defined in terms of itself",
                     "named expressions cannot form a cycle");
    }
    return found ? definition(*found) : std::nullopt;
}

Result Checker::definition(std::size_t number) {
    Meaning& meaning = meanings_[number];
    if (meaning.progress == Meaning::Progress::unseen) {
        const syntax::Definition& written = file_.definitions[number];
        meaning.progress = Meaning::Progress::open;
        const Result expr = any(written.value);
        meaning = {Meaning::Progress::done, expr};
        if (expr) {
            bare_zeros_.erase(*expr);
        }
        if (expr && written.is_constant && builder_.varies(*expr)) {
            meaning.expr = error(written.value.location, "this changes from step to step, so it is no constant",
                                 "write 'define' in place of 'constant'");
        } else if (expr && written.is_constant && !evaluate(model_, *expr, {})) {
            meaning.expr = error(written.value.location, "this constant divides by zero");
        }
    }
    return meaning.expr;
}

Result Checker::signed_value(const Term& term, Op op) {
    const Result operand = number(term.parts[0]);
    const Dimension dimension = operand ? model_.exprs[*operand].dimension : Dimension{};
    return add({.op = op, .location = term.location, .dimension = dimension}, {&operand, 1});
}

Result Checker::extremum(const Term& term) {
    const std::string& name = term.head.text;
    if (term.parts.size() < 2) {
        return error(term.location, in_quotes(name) + " takes two or more values");
    }
    std::vector<Result> operands;
    Result leader;  // the first that has a dimension of its own
    for (const Term& part : term.parts) {
        const Result operand = operands.emplace_back(number(part));
        leader = operand && (!leader || bare_zeros_.contains(*leader)) ? operand : leader;
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const Result operand = operands[i];
        if (!leader || !operand || !agree(*leader, *operand, term.parts[i].location, "compare")) {
            return std::nullopt;
        }
    }
    const Dimension dimension = model_.exprs[leader.value_or(0)].dimension;
    return add({.op = name == "min" ? Op::min : Op::max, .location = term.location, .dimension = dimension}, operands);
}

Result Checker::arithmetic(const Term& term) {
    Result left = number(term.parts[0]);
    for (std::size_t i = 0; i < term.operators.size(); ++i) {
        const Result right = number(term.parts[i + 1]);
        const auto& [symbol, place] = term.operators[i];
        const Op op = symbol == "+"   ? Op::add
                      : symbol == "-" ? Op::subtract
                      : symbol == "*" ? Op::multiply
                                      : Op::divide;
        const bool is_sum = op == Op::add || op == Op::subtract;
        if (!left || !right || (is_sum && !agree(*left, *right, place, op == Op::add ? "add" : "subtract"))) {
            left = std::nullopt;
            continue;
        }
        const int sign = is_sum ? 0 : op == Op::multiply ? 1 : -1;
        const Dimension a = model_.exprs[*left].dimension;
        const Dimension b = model_.exprs[*right].dimension;
        const std::size_t end = i + 1 == term.operators.size() ? term.location.end : term.parts[i + 1].location.end;
        left =
            builder_.add({.op = op,
                          .location = {place.source, term.location.begin, end},
                          .operands = {*left, *right},
                          .dimension = {a.length + sign * b.length, a.angle + sign * b.angle, a.time + sign * b.time}});
    }
    return left;
}

/// `a => b => c` is `!a || !b || c`.
Result Checker::connective(const Term& term) {
    const std::string& symbol = term.operators[0].text;
    std::vector<Result> operands;
    for (const Term& part : term.parts) {
        const Result operand = condition(part, true);
        const bool is_premise = symbol == "=>" && &part != &term.parts.back();
        operands.push_back(is_premise ? add(Op::negation, part.location, {operand}) : operand);
    }
    return add({.op = symbol == "&&" ? Op::conjunction : Op::disjunction, .location = term.location}, operands);
}

Result Checker::comparison(const Term& term) {
    if (term.parts[0].form == Form::limit || term.parts[1].form == Form::limit) {
        return limit_comparison(term);
    }
    const auto& [symbol, place] = term.operators[0];
    Result left = number(term.parts[0]);
    Result right = number(term.parts[1]);
    if (!left || !right || !agree(*left, *right, place, "compare")) {
        return std::nullopt;
    }
    if (symbol.starts_with('>')) {
        std::swap(left, right);
    }
    const Op op = symbol == "==" || symbol == "!=" ? Op::equal : symbol.ends_with('=') ? Op::less_equal : Op::less;
    const Result compared = add(op, term.location, {left, right});
    return symbol == "!=" ? add(Op::negation, term.location, {compared}) : compared;
}

void Checker::finish() {
    std::vector<std::size_t> unused;
    for (std::size_t number = 0; number < meanings_.size(); ++number) {
        if (meanings_[number].progress == Meaning::Progress::unseen) {
            unused.push_back(number);
        }
    }
    for (const std::size_t number : unused) {
        const Result expr = definition(number);
        const syntax::Name& name = file_.definitions[number].name;
        if (expr && !builder_.is_about_limits(*expr) && !diagnostics_.has_errors()) {
            diagnostics_.warning(name.location, in_quotes(name.text) + " is never used",
                                 "no restriction, assumption or property of this file depends on it");
        }
    }
    diagnostics_.throw_if_errors();
    builder_.drop_unused();
    std::vector<std::pair<const Unit*, std::size_t>> uses(unit_uses_.begin(), unit_uses_.end());
    std::ranges::stable_sort(uses, [](const auto& a, const auto& b) { return a.second > b.second; });
    for (const auto& [used, count] : uses) {
        model_.units.push_back(used->name);
    }
}

}  // namespace lockstep::motion
