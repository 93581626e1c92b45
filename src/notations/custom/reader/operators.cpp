// The operators and built-in functions of `ClauseBuilder`.

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "notations/custom/reader/clause_builder.hpp"
#include "notations/custom/reader/forms.hpp"

namespace lockstep::custom::reader {

using rules::Builtin;
using rules::Expr;

Expr ClauseBuilder::prefix(const ast::Term& term, Sort sort) {
    const bool is_negation = term.name.text == "not";
    const Sort own = is_negation ? Sorts::truth : Sorts::number;
    require(term, own, sort);
    Expr operand = expression(term.operands.front(), own);
    return is_negation ? negated({}, std::move(operand))
                       : computed({}, Builtin::subtract, row_of(Expr{.location = term.location}, std::move(operand)));
}

Expr ClauseBuilder::infix(const ast::Term& term, Sort sort) {
    static const std::map<std::string, Builtin> on_numbers{{"+", Builtin::add},      {"-", Builtin::subtract},
                                                           {"*", Builtin::multiply}, {"/", Builtin::divide},
                                                           {"%", Builtin::modulo},   {"..", Builtin::range}};
    const std::string& sign = term.name.text;
    if (sign == "++") {
        return concatenation(term, sort);
    }
    if (const auto found = on_numbers.find(sign); found != on_numbers.end()) {
        require(term, sign == ".." ? sorts_.list(Sorts::number) : Sorts::number, sort);
        return computed({}, found->second, expressions(term.operands, {Sorts::number, Sorts::number}));
    }
    require(term, Sorts::truth, sort);
    if (sign == "and" || sign == "or") {
        std::vector<Expr> operands = expressions(term.operands, {Sorts::truth, Sorts::truth});
        operands.insert(operands.begin() + (sign == "or" ? 1 : 2),
                        constructed(term.location, sign == "or" ? rules::symbol::yes : rules::symbol::no));
        return {.kind = Expr::Kind::conditional, .operands = std::move(operands)};
    }
    return sign.ends_with("in") ? membership(term) : comparison(term);
}

Expr ClauseBuilder::comparison(const ast::Term& term) {
    // `a > b` is `not (a <= b)`, so that the operands keep their order.
    const std::string& sign = term.name.text;
    const Builtin builtin = sign == "==" || sign == "!="  ? Builtin::equal
                            : sign == "<" || sign == ">=" ? Builtin::less
                                                          : Builtin::less_equal;
    const Sort common = sorts_.unknown();
    Expr test = computed(term.location, builtin, expressions(term.operands, {common, common}));
    return sign == "!=" || sign.starts_with('>') ? negated({}, std::move(test)) : std::move(test);
}

ClauseBuilder::Collection ClauseBuilder::collection(const ast::Term& term) {
    const Sort sort = sorts_.unknown();
    Expr value = expression(term, sort);
    const Sorts::Kind kind = sorts_.kind(sort);
    if (kind == Sorts::Kind::list || kind == Sorts::Kind::map) {
        const bool is_map = kind == Sorts::Kind::map;
        const std::vector<Sort> parts = sorts_.parts(sort);
        return {std::move(value), is_map, is_map ? parts.front() : Sorts::number, parts.back()};
    }
    if (kind == Sorts::Kind::unknown && !scope_.diagnostics.has_errors()) {
        error(term.location, "nothing tells whether this is a list or a map",
              "pass it through a function that declares its sort");
    } else if (kind == Sorts::Kind::named || kind == Sorts::Kind::tuple) {
        error(term.location, "expected a list or a map, but this has the sort " + sorts_.show(sort),
              kind == Sorts::Kind::tuple ? "a pattern takes a tuple apart, as in '(a, b) = pair'" : "");
    }
    return {};
}

Expr ClauseBuilder::membership(const ast::Term& term) {
    auto [value, is_map, key, element] = collection(term.operands.back());
    Expr test = computed(term.location, is_map ? Builtin::has_key : Builtin::contains,
                         row_of(std::move(value), expression(term.operands.front(), is_map ? key : element)));
    return term.name.text == "in" ? std::move(test) : negated({}, std::move(test));
}

Expr ClauseBuilder::index(const ast::Term& term, Sort sort) {
    auto [value, is_map, key, element] = collection(term.operands.front());
    require(term, element, sort);
    return computed({}, is_map ? Builtin::lookup : Builtin::element,
                    row_of(std::move(value), expression(term.operands.back(), key)));
}

Expr ClauseBuilder::concatenation(const ast::Term& term, Sort sort) {
    std::vector<Expr> operands = expressions(term.operands, {sort, sort});
    if (sorts_.unify(sort, sorts_.list(sorts_.unknown()))) {
        return computed({}, Builtin::concatenate, std::move(operands));
    }
    if (!sorts_.unify(sort, Sorts::text)) {
        error(term.name.location, "'++' joins lists or texts, and not the sort " + sorts_.show(sort));
    }
    return computed({}, Builtin::format, std::move(operands));
}

Expr ClauseBuilder::built_in(const ast::Term& term, Sort sort) {
    const std::string& name = term.name.text;
    if (name == "." || (scope_.classes != nullptr && (name == "feature" || name == "objects" || name == "is_a"))) {
        return navigation(term, sort);
    }
    if (name == "length" && term.operands.size() == 1) {
        require(term, Sorts::number, sort);
        Collection whole = collection(term.operands.front());
        if (whole.is_map) {
            whole.value = computed(term.location, Builtin::entries, row_of(std::move(whole.value)));
        }
        return computed({}, Builtin::length, row_of(std::move(whole.value)));
    }
    struct Function {
        Builtin builtin;
        std::vector<Sort> inputs;
        Sort result;
    };
    const Sort key = sorts_.unknown();
    const Sort element = sorts_.unknown();
    const Sort elements = sorts_.list(element);
    const Sort table = sorts_.map(key, element);
    const std::map<std::string, Function> functions{
        {"length", {Builtin::length, {elements}, Sorts::number}},
        {"reverse", {Builtin::reverse, {elements}, elements}},
        {"sort", {Builtin::sort, {elements}, elements}},
        {"entries", {Builtin::entries, {table}, sorts_.list(sorts_.tuple({key, element}))}},
        {"erase", {Builtin::erase, {table, key}, table}},
        {"join", {Builtin::join, {elements, Sorts::text}, Sorts::text}},
        {"fail", {Builtin::fail, {Sorts::text}, element}}};
    if (const auto found = functions.find(name); found != functions.end()) {
        require(term, found->second.result, sort);
        return computed({}, found->second.builtin,
                        expressions(term.operands, operand_sorts(term, found->second.inputs)));
    }
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const auto& entry : functions) {
        names.push_back(entry.first);
    }
    scope_.callable_names.resolve(unit_, term.name, "declare it with 'function' or 'relation'", std::move(names));
    sorts_.unify(sort, Sorts::broken);
    expressions(term.operands, std::vector(term.operands.size(), Sorts::broken));
    return {};
}

}  // namespace lockstep::custom::reader
