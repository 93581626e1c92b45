#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/skim.hpp"
#include "data/terms.hpp"

namespace lockstep::data {
namespace {

const std::array<std::string, 14> built_ins{"min", "max", "abs",   "len",   "head",    "tail",     "append",
                                            "old", "now", "rises", "falls", "changes", "finished", "In"};

Expr at(Moment moment, const Expr& expr, const Location& location) {
    return typed(Op::at, expr.type, {expr}, location, static_cast<Value>(moment));
}

/// A balanced tree of additions.
Expr sum_of(std::span<Expr> terms) {
    if (terms.size() == 1) {
        return std::move(terms.front());
    }
    Expr a = sum_of(terms.first(terms.size() / 2));
    Expr b = sum_of(terms.subspan(terms.size() / 2));
    if (a.op == Op::constant && b.op == Op::constant && range_of(Op::add, *a.type, *b.type)) {
        return number(a.value + b.value);
    }
    TypePtr range = a.type && b.type ? range_of(Op::add, *a.type, *b.type) : nullptr;
    return typed(Op::add, std::move(range), {std::move(a), std::move(b)});
}

}  // namespace

bool Checker::is_built_in(const std::string& name) { return std::ranges::count(built_ins, name) > 0; }

Expr Checker::with_name(Expr value, const std::function<Expr(const Expr&)>& body) {
    if (value.op == Op::local || value.op == Op::variable || constant_cells(value)) {
        return body(value);
    }
    const Value number = Scope::fresh_local();
    Expr result = body(typed(Op::local, value.type, {}, value.location, number));
    TypePtr type = result.type;
    return typed(Op::let, std::move(type), {std::move(value), std::move(result)}, {}, number);
}

bool Checker::has_arguments(Expr& call, std::size_t count) {
    const std::size_t given = call.op == Op::name ? call.operands.size() : 0;
    if (given != count) {
        reject(call, fmt::format("{} takes {}, not {}", in_quotes(call.name), counted(count, "argument"), given));
    }
    return given == count;
}

void Checker::call(Expr& expr, const TypePtr& expected) {
    const Meaning* meaning = scope_->find(expr.name);
    if (meaning != nullptr &&
        (meaning->kind == Meaning::Kind::function || meaning->kind == Meaning::Kind::constructor)) {
        note_use(name_in(expr.location, expr.name), meaning->location);
        become(expr, *meaning);
    } else if (is_built_in(expr.name)) {
        built_in(expr, expected);
    } else {
        std::vector<std::string> known = scope_->names();
        known.insert(known.end(), built_ins.begin(), built_ins.end());
        reject(expr,
               meaning != nullptr ? in_quotes(expr.name) + " is not a function"
                                  : "unknown function " + in_quotes(expr.name),
               meaning != nullptr ? "an index is written in square brackets" : suggestion(expr.name, known));
    }
}

void Checker::expand(Expr& expr, const Function& function) {
    if (!has_arguments(expr, function.parameters.size())) {
        return;
    }
    Scope inside(function.home);
    std::vector<std::pair<Value, Expr>> computed;
    for (std::size_t i = 0; const auto& [name, type] : function.parameters) {
        Expr argument = std::move(expr.operands[i++]);
        check(argument, type, "the parameter " + in_quotes(name));
        if (!argument.type) {
            expr = {};
            return;
        }
        if (!constant_cells(argument)) {
            const Value number = Scope::fresh_local();
            Expr local = typed(Op::local, argument.type, {}, {}, number);
            computed.emplace_back(number, std::exchange(argument, std::move(local)));
        }
        inside.add(name, {.location = place_of_member(name, "parameter", &function), .value = std::move(argument)});
    }
    if (is_skimming()) {
        expr = typed(Op::local, function.result, {}, {}, Scope::fresh_local());
        return;
    }
    expr = function.body;
    within(inside, [&] { check(expr, function.result, "the result"); });
    for (; !computed.empty(); computed.pop_back()) {
        TypePtr type = expr.type;
        expr = typed(Op::let, std::move(type), {std::move(computed.back().second), std::move(expr)}, {},
                     computed.back().first);
    }
}

void Checker::construct(Expr& expr, const Meaning& constructor) {
    const Type& type = *constructor.type;
    const std::vector<std::size_t>& own = type.constructors[constructor.value.value];
    if (!has_arguments(expr, own.size())) {
        return;
    }
    std::vector<Expr> parts{constructor.value};
    for (const Type::Field& field : type.fields) {
        parts.push_back(literal(field.type, blank_of(field.type)));
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
        const Type::Field& field = type.fields[own[i]];
        check(parts[own[i] + 1] = std::move(expr.operands[i]), field.type, "the field " + in_quotes(field.name));
    }
    expr = typed(Op::compose, constructor.type, std::move(parts));
}

void Checker::built_in(Expr& expr, const TypePtr& expected) {
    const std::string name = expr.name;
    if (!has_arguments(expr, name == "min" || name == "max" || name == "append" ? 2 : 1)) {
        return;
    }
    std::vector<Expr>& arguments = expr.operands;
    if (name == "len" || name == "head" || name == "tail" || name == "append") {
        list_function(expr, expected);
    } else if (name == "finished" || name == "In") {
        infer(arguments[0], nullptr);
        if (arguments[0].op == Op::active) {
            expr = name == "In" ? Expr(arguments[0]) : scope_->outermost().is_finished(arguments[0].value);
        } else if (arguments[0].type) {
            reject(arguments[0], in_quotes(name) + " needs a state");
        }
    } else if (name == "min" || name == "max" || name == "abs") {
        std::ranges::for_each(arguments, [&](Expr& argument) { check_number(argument, in_quotes(name)); });
        if (!arguments.front().type || !arguments.back().type) {
            return;
        }
        const auto extreme = [&](const Expr& a, const Expr& b) {
            const auto pick = [&](Value x, Value y) { return name == "min" ? std::min(x, y) : std::max(x, y); };
            const Value low = std::max(pick(a.type->low, b.type->low), name == "abs" ? 0 : -max_magnitude);
            Expr result = typed(Op::conditional, integer_type(low, pick(a.type->high, b.type->high)),
                                {operation(Op::less, {a, b}), name == "min" ? a : b, name == "min" ? b : a});
            work_out(result.operands[0]);
            return result;
        };
        expr = with_name(arguments[0], [&](const Expr& a) {
            Expr other = name != "abs" ? arguments[1]
                                       : typed(Op::subtract, integer_type(-a.type->high, -a.type->low), {number(0), a});
            work_out(other);
            return with_name(std::move(other), [&](const Expr& b) { return extreme(a, b); });
        });
    } else {
        change(expr);
    }
}

void Checker::list_function(Expr& expr, const TypePtr& expected) {
    const std::string name = expr.name;
    Expr& list = expr.operands[0];
    infer(list, name == "tail" || name == "append" ? expected : nullptr);
    if (list.type && list.type->kind != Type::Kind::list) {
        mismatch(list, in_quotes(name), "a list", {});
    }
    if (!list.type) {
        return;
    }
    const TypePtr type = list.type;
    expr.op = name == "len" ? Op::part : name == "head" ? Op::element : name == "tail" ? Op::tail : Op::append;
    expr.type = name == "len" ? type->index : name == "head" ? type->element : type;
    if (name == "head") {
        expr.operands.push_back(number(0));
    } else if (name == "append") {
        check(expr.operands[1], type->element, "an element");
    }
}

/// `old`, `now`, and the functions that compare the two.
void Checker::change(Expr& expr) {
    const std::string name = expr.name;
    Expr& subject = expr.operands[0];
    check(subject, name == "rises" || name == "falls" ? boolean_type() : nullptr, in_quotes(name));
    bool names_state = false;
    for_each_use(subject, Op::active, [&](const Expr&) { names_state = true; });
    if (names_state) {
        reject(subject, in_quotes(name) + " is not supported on states", "use an entry or exit action, or a variable");
    }
    if (!subject.type) {
        return;
    }
    Expr before = at(Moment::old, subject, expr.location);
    Expr after = at(Moment::now, subject, expr.location);
    if (name == "old" || name == "now") {
        expr = name == "old" ? before : after;
    } else if (name == "changes") {
        expr = operation(Op::not_equal, {std::move(before), std::move(after)});
    } else {
        expr = operation(Op::conjunction, {name == "rises" ? after : before,
                                           operation(Op::negation, {name == "rises" ? before : after})});
    }
}

/// `x in [a, b]`, or `x in` an array or a list.
void Checker::membership(Expr& expr) {
    Expr& item = expr.operands[0];
    Expr& collection = expr.operands[1];
    std::vector<Expr> tests;
    if (collection.op == Op::form && collection.name == "[]") {
        for (const Expr& candidate : collection.operands) {
            tests.push_back({.op = Op::equal, .location = expr.location, .operands = {item, candidate}});
            infer(tests.back(), nullptr);
        }
        expr = operation(Op::disjunction, std::move(tests));
        return;
    }
    infer(collection, nullptr);
    if (collection.type && !collection.type->element) {
        mismatch(collection, "'in'", "an array or a list", "as in 'x in [1, 2]'");
    }
    if (!collection.type) {
        return;
    }
    const TypePtr type = collection.type;
    type->element->is_integer() ? check_number(item, "'in'") : check(item, type->element, "'in'");
    if (!item.type) {
        return;
    }
    expr = with_name(item, [&](const Expr& wanted) {
        return with_name(collection, [&](const Expr& whole) {
            for (std::size_t place = 0; place < type->places(); ++place) {
                Expr element = typed(Op::part, type->element, {whole}, {}, static_cast<Value>(type->offset_of(place)));
                tests.push_back(operation(Op::equal, {std::move(element), wanted}));
                if (type->kind == Type::Kind::list) {
                    Expr exists =
                        operation(Op::less, {number(static_cast<Value>(place)), typed(Op::part, type->index, {whole})});
                    tests.back() = operation(Op::conjunction, {std::move(exists), std::move(tests.back())});
                }
            }
            return operation(Op::disjunction, std::move(tests));
        });
    });
}

/// The body for each value. It ends early at an error.
std::vector<Expr> Checker::unrolled(const Expr& quantifier, const TypePtr& domain,
                                    const std::function<void(Expr&)>& check_body) {
    note_declaration(quantifier.operands[0].location, SymbolKind::parameter, [&] { return domain->name; });
    std::vector<Expr> bodies;
    for (Value value = domain->low; value <= domain->high && (bodies.empty() || bodies.back().type); ++value) {
        Scope inside(scope_);
        inside.add(quantifier.operands[0].name,
                   {.location = quantifier.operands[0].location,
                    .value = domain->is_integer() ? number(value) : constant(domain, value)});
        within(inside, [&] { check_body(bodies.emplace_back(quantifier.operands[2])); });
    }
    return bodies;
}

void Checker::quantifier(Expr& expr, const TypePtr& expected) {
    const std::string name = expr.name;
    const TypePtr domain = index_type_of(expr.operands[1]);
    if (!domain) {
        return;
    }
    if (name == "for") {
        if (!expected || expected->kind != Type::Kind::array || expected->index != domain) {
            reject(expr, fmt::format("this is an array with the index {}, {}", domain->name,
                                     expected ? "not a value of " + expected->name : "of a type that is not known"));
            return;
        }
        expr = typed(Op::compose, expected,
                     unrolled(expr, domain, [&](Expr& body) { check(body, expected->element, "an element"); }));
        return;
    }
    std::vector<Expr> bodies = unrolled(expr, domain, [&](Expr& body) {
        name == "sum" ? check_number(body, "'sum'") : check(body, boolean_type(), in_quotes(name));
        if (name == "count" && body.type) {
            body = typed(Op::conditional, integer_type(0, 1), {std::move(body), number(1), number(0)});
            work_out(body);
        }
    });
    if (!bodies.back().type) {
        expr = {};
    } else if (name == "forall" || name == "exists") {
        expr = operation(name == "forall" ? Op::conjunction : Op::disjunction, std::move(bodies));
    } else if (Expr sum = sum_of(bodies); sum.type) {
        expr = std::move(sum);
    } else {
        reject(expr, "this sum could overflow", "narrow the ranges");
    }
}

}  // namespace lockstep::data
