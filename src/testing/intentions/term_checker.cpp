#include "testing/intentions/term_checker.hpp"

#include <fmt/core.h>

#include <array>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "testing/intentions/constants.hpp"

namespace lockstep::testing::intentions {
namespace {

using data::Expr;
using data::Op;
using Kind = Term::Kind;

constexpr Type boolean{Type::Kind::boolean};
constexpr Type integer{Type::Kind::integer};

bool agree(const Type& a, const Type& b) {
    return a.kind == Type::Kind::invalid || b.kind == Type::Kind::invalid ||
           (a.kind == b.kind && (a.kind != Type::Kind::data || a.sort == b.sort));
}

bool is_measure(const Expr& expr) {
    return expr.op == Op::name && expr.operands.size() == 1 &&
           (expr.name == "nbEvents" || expr.name == "depth" || expr.name == "sequence" || expr.name == "positive" ||
            expr.name == "trace");
}

std::optional<Kind> arithmetic(const Expr& expr) {
    static const std::map<Op, Kind> kinds{{Op::add, Kind::add},
                                          {Op::subtract, Kind::subtract},
                                          {Op::multiply, Kind::multiply},
                                          {Op::quotient, Kind::quotient},
                                          {Op::remainder, Kind::remainder}};
    const auto found = kinds.find(is_form(expr, "-") ? Op::subtract : expr.op);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

bool is_comparison(const Expr& expr) {
    return expr.op == Op::equal || expr.op == Op::not_equal || expr.op == Op::less || expr.op == Op::less_equal ||
           is_form(expr, ">") || is_form(expr, ">=");
}

Term negated(Term term) {
    Term outer{.kind = Kind::negation, .location = term.location};
    outer.operands.push_back(std::move(term));
    return outer;
}

}  // namespace

Term TermChecker::fail(const Location& location, std::string message, std::string hint) {
    diagnostics_.error(location, std::move(message), std::move(hint));
    return {.location = location};
}

std::string TermChecker::describe(const Type& type) const {
    constexpr std::array names{"a value", "a Boolean", "a number", "", "an input", "an output", "a formula"};
    return type.kind == Type::Kind::data
               ? "a value of the sort " + in_quotes(vocabulary_.signature().sorts[type.sort.value_or(0)].name)
               : names[static_cast<std::size_t>(type.kind)];
}

Term TermChecker::mismatch(const Expr& expr, const Type& found, const Type& wanted) {
    const bool is_event = wanted.kind == Type::Kind::formula && found.kind == Type::Kind::input;
    return fail(
        expr.location,
        fmt::format("expected {}, but {} is {}", describe(wanted), in_quotes(expr.location.text()), describe(found)),
        is_event ? fmt::format("an event stands in angle brackets: <{}>", expr.location.text()) : "");
}

std::size_t TermChecker::intention(const data::Name& name) {
    note_member_use(name.location, "intention", name.location.source.get());
    if (const auto found = scope_.intentions.find(name.text); found != scope_.intentions.end()) {
        return found->second;
    }
    std::vector<std::string> names;
    names.reserve(scope_.intentions.size());
    for (const auto& [known, number] : scope_.intentions) {
        names.push_back(known);
    }
    fail(name.location, "unknown intention " + in_quotes(name.text),
         suggestion(name.text, names, fmt::format("declare it with 'intention {0};' or 'helper {0};'", name.text)));
    return 0;
}

std::optional<std::size_t> TermChecker::variable(const Expr& expr) {
    const auto declared = scope_.variables.find(expr.name);
    if (expr.op != Op::name || !expr.operands.empty() || declared == scope_.variables.end()) {
        return std::nullopt;
    }
    note_member_use(expr.location, "variable", expr.location.source.get());
    const auto [place, is_new] = numbers_.try_emplace(expr.name, axiom_.variables.size());
    if (is_new) {
        axiom_.variables.push_back({.name = expr.name, .type = declared->second, .location = expr.location});
    }
    return place->second;
}

Type TermChecker::type_of_name(const Expr& expr) const {
    std::vector<Type> types;
    for (const lts::Subject::Operation& operation : vocabulary_.signature().operations) {
        if (operation.name == expr.name && operation.parameters.size() == expr.operands.size()) {
            types.push_back(vocabulary_.type_of(operation.result));
        }
    }
    for (const Side side : {Side::input, Side::output}) {
        if (std::ranges::count(vocabulary_.events(side), expr.name, &lts::Subject::Event::name) > 0) {
            types.push_back({side == Side::input ? Type::Kind::input : Type::Kind::answer});
        }
    }
    const bool is_clear = std::ranges::all_of(types, [&](const Type& type) { return agree(type, types[0]); });
    return is_clear && !types.empty() ? types[0] : Type{};
}

Type TermChecker::common_type(const Expr& first, const Expr& second) const {
    const Type type = evident_type(first);
    return type.kind == Type::Kind::invalid ? evident_type(second) : type;
}

Type TermChecker::evident_type(const Expr& expr) const {
    if (expr.op == Op::name) {
        const auto declared = scope_.variables.find(expr.name);
        if (declared != scope_.variables.end() && expr.operands.empty()) {
            return declared->second;
        }
        if (is_measure(expr) && evident_type(expr.operands[0]).kind == Type::Kind::formula) {
            return expr.name == "nbEvents" || expr.name == "depth" ? integer : boolean;
        }
        return expr.name == "true" || expr.name == "false" ? boolean : type_of_name(expr);
    }
    if (is_form(expr, "\"")) {
        return type_of_name(expr.operands[0]);
    }
    if (is_form(expr, "<>") || is_form(expr, "..")) {
        return {Type::Kind::formula};
    }
    if (expr.op == Op::negation || expr.op == Op::conjunction) {
        const Expr& first = expr.operands[0];
        return first.name == "T" || evident_type(first).kind == Type::Kind::formula ? Type{Type::Kind::formula}
                                                                                    : boolean;
    }
    if (expr.op == Op::conditional) {
        return common_type(expr.operands[1], expr.operands[2]);
    }
    if (arithmetic(expr)) {
        const Type first = evident_type(expr.operands[0]);
        if (first.kind == Type::Kind::data) {
            return type_of_name(expr);
        }
        return {Type::Kind::integer,
                first.sort || expr.operands.size() == 1 ? first.sort : evident_type(expr.operands[1]).sort};
    }
    if (is_form(expr, "[]")) {
        return {Type::Kind::answer};
    }
    return expr.op == Op::constant ? integer : boolean;
}

Term TermChecker::node(Kind kind, const Expr& expr, const Type& operands) {
    Term term{.kind = kind, .location = expr.location};
    for (const Expr& operand : expr.operands) {
        term.operands.push_back(check(operand, operands));
    }
    return term;
}

Term TermChecker::check(const Expr& expr, const Type& wanted) {
    checkpoint();
    if (wanted.kind == Type::Kind::formula) {
        return {Kind::formula, 0, word(expr), expr.location};
    }
    if (expr.op == Op::name && expr.name == "_" && expr.operands.empty()) {
        axiom_.variables.push_back({.name = "_", .type = wanted, .location = expr.location});
        return {Kind::variable, static_cast<Value>(axiom_.variables.size() - 1), {}, expr.location};
    }
    if (const std::optional<std::size_t> number = variable(expr)) {
        const Type& type = axiom_.variables[*number].type;
        return agree(type, wanted) ? Term{Kind::variable, static_cast<Value>(*number), {}, expr.location}
                                   : mismatch(expr, type, wanted);
    }
    if (expr.op == Op::conditional) {
        return {Kind::conditional,
                0,
                {check(expr.operands[0], boolean), check(expr.operands[1], wanted), check(expr.operands[2], wanted)},
                expr.location};
    }
    if (wanted.kind == Type::Kind::input) {
        return call(expr, Side::input);
    }
    if (wanted.kind == Type::Kind::answer) {
        return answer(is_form(expr, "[]") ? std::span(expr.operands) : std::span(&expr, 1), expr.location);
    }
    const Type type = evident_type(expr);
    return agree(type, wanted) ? scalar(expr, wanted) : mismatch(expr, type, wanted);
}

Term TermChecker::scalar(const Expr& expr, const Type& wanted) {
    if (expr.op == Op::constant || (expr.op == Op::name && (expr.name == "true" || expr.name == "false"))) {
        return {Kind::constant, expr.name == "true" ? 1 : expr.value, {}, expr.location};
    }
    if (expr.op == Op::negation || expr.op == Op::conjunction) {
        return node(expr.op == Op::negation ? Kind::negation : Kind::conjunction, expr, boolean);
    }
    if (expr.op == Op::disjunction || expr.op == Op::implication) {
        Term term = node(Kind::disjunction, expr, boolean);
        if (expr.op == Op::implication) {
            term.operands[0] = negated(std::move(term.operands[0]));
        }
        return term;
    }
    if (is_comparison(expr)) {
        return comparison(expr);
    }
    if (is_form(expr, "in")) {
        return membership(expr);
    }
    const std::optional<Kind> kind = arithmetic(expr);
    if (kind && evident_type(expr.operands[0]).kind != Type::Kind::data && wanted.kind != Type::Kind::data) {
        return computation(*kind, expr);
    }
    if (is_measure(expr) && (evident_type(expr.operands[0]).kind == Type::Kind::formula ||
                             type_of_name(expr).kind == Type::Kind::invalid)) {
        return measure(expr);
    }
    if (kind || unquoted(expr).op == Op::name) {
        return operation(unquoted(expr), wanted);
    }
    return fail(expr.location, "this kind of expression is not supported in intentions",
                "conditions have comparisons, arithmetic, 'in', and the model's operations");
}

Term TermChecker::membership(const Expr& expr) {
    const Expr& set = expr.operands[1];
    if (!is_form(set, "[]")) {
        const auto number = static_cast<Value>(intention({std::string(set.location.text()), set.location}));
        return {Kind::member, number, {check(expr.operands[0], {Type::Kind::formula})}, expr.location};
    }
    Term any{.kind = Kind::disjunction, .location = expr.location};
    if (expr.operands[0].op != Op::name || !expr.operands[0].operands.empty()) {
        return fail(expr.operands[0].location, "only a variable can be 'in' a list");
    }
    for (const Expr& element : set.operands) {
        any.operands.push_back(comparison({Op::equal, expr.location, "==", {expr.operands[0], element}}));
    }
    return any;
}

/// Integer arithmetic lets bounds be found, so it stands in for the model's wherever the two agree.
Term TermChecker::computation(Kind kind, const Expr& expr) {
    Term term = node(kind, expr, integer);
    if (term.operands.size() == 1) {
        term.operands.insert(term.operands.begin(), Term{});
    } else if (const std::optional<SortId> sort = evident_type(expr).sort) {
        if (const std::optional<std::size_t> own = unlike_integers(vocabulary_, expr.name, kind, *sort)) {
            term.kind = Kind::operation;
            term.value = static_cast<Value>(*own);
        }
    }
    return term;
}

Term TermChecker::measure(const Expr& expr) {
    const Type formula{Type::Kind::formula};
    if (expr.name == "trace") {
        Term both = node(Kind::is_sequence, expr, formula);
        return {Kind::conjunction, 0, {both, {Kind::is_positive, 0, both.operands, expr.location}}, expr.location};
    }
    if (expr.name == "nbEvents" || expr.name == "depth") {
        return node(expr.name == "depth" ? Kind::depth : Kind::events, expr, formula);
    }
    return node(expr.name == "sequence" ? Kind::is_sequence : Kind::is_positive, expr, formula);
}

Term TermChecker::comparison(const Expr& expr) {
    const Type type = common_type(expr.operands[0], expr.operands[1]);
    if (expr.op != Op::equal && expr.op != Op::not_equal) {
        if (type.kind == Type::Kind::data) {
            return operation(expr, boolean);
        }
        Term term = node(expr.name.size() == 1 ? Kind::less : Kind::less_equal, expr, integer);
        if (expr.op == Op::form) {
            std::swap(term.operands[0], term.operands[1]);
        }
        return term;
    }
    const bool had_errors = diagnostics_.has_errors();
    Term term = node(type.kind == Type::Kind::formula ? Kind::same_formula : Kind::equal, expr, type);
    if (type.kind == Type::Kind::invalid && !had_errors && !diagnostics_.has_errors()) {
        fail(expr.location, "neither side tells the sort of this comparison", "compare with a variable");
    }
    return expr.op == Op::equal ? std::move(term) : negated(std::move(term));
}

Term TermChecker::with_arguments(Term term, const Expr& expr, std::span<const SortId> parameters) {
    if (parameters.size() != expr.operands.size()) {
        return fail(expr.location,
                    fmt::format("{} takes {} argument{}, not {}", in_quotes(expr.name), parameters.size(),
                                parameters.size() == 1 ? "" : "s", expr.operands.size()),
                    expr.operands.size() < parameters.size() ? "'_' stands for any value" : "");
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Type type = vocabulary_.type_of(parameters[i]);
        const Expr& argument = expr.operands[i];
        if (argument.op == Op::constant && type.kind == Type::Kind::integer &&
            !vocabulary_.to_subject(parameters[i], argument.value)) {
            const lts::Subject::Sort& sort = vocabulary_.signature().sorts[parameters[i]];
            fail(argument.location, fmt::format("{} is not a {} of the sort {}", argument.value,
                                                sort.is_finite ? "value" : "numeral", in_quotes(sort.name)));
        }
        term.operands.push_back(check(argument, type));
    }
    return term;
}

Term TermChecker::operation(const Expr& expr, const Type& wanted) {
    const std::vector<lts::Subject::Operation>& all = vocabulary_.signature().operations;
    const auto score = [](const Type& a, const Type& b) { return !agree(a, b) ? -1000 : a.sort == b.sort ? 1 : 0; };
    std::optional<std::pair<int, std::size_t>> best;
    for (std::size_t number = 0; number < all.size(); ++number) {
        if (all[number].name != expr.name) {
            continue;
        }
        const std::vector<SortId>& parameters = all[number].parameters;
        int fit = parameters.size() == expr.operands.size() ? score(vocabulary_.type_of(all[number].result), wanted)
                                                            : std::numeric_limits<int>::min() / 2;
        for (std::size_t i = 0; i < std::min(parameters.size(), expr.operands.size()); ++i) {
            fit += score(vocabulary_.type_of(parameters[i]), evident_type(expr.operands[i]));
        }
        best = !best || fit > best->first ? std::pair(fit, number) : best;
    }
    if (!best) {
        return unknown_name(expr);
    }
    note_member_use(name_in(expr.location, expr.name), operation_group);
    const lts::Subject::Operation& chosen = all[best->second];
    if (!agree(vocabulary_.type_of(chosen.result), wanted)) {
        return mismatch(expr, vocabulary_.type_of(chosen.result), wanted);
    }
    return with_arguments({Kind::operation, static_cast<Value>(best->second), {}, expr.location}, expr,
                          chosen.parameters);
}

}  // namespace lockstep::testing::intentions
