// The expressions of `ClauseBuilder`, but for its operators.

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/custom/reader/clause_builder.hpp"
#include "notations/custom/reader/forms.hpp"

namespace lockstep::custom::reader {

using Kind = ast::Term::Kind;
using rules::Builtin;
using rules::Expr;

namespace {

/// The elements before `rest`. A long list is made of halves, so that its tree stays low.
Expr list_of(const Location& location, std::span<Expr> elements, Expr rest) {
    if (elements.size() > ast::max_list_height / 2) {
        const std::size_t half = elements.size() / 2;
        return computed(location, Builtin::concatenate,
                        row_of(list_of(location, elements.first(half), constructed(location, rules::symbol::nil)),
                               list_of(location, elements.subspan(half), std::move(rest))));
    }
    for (Expr& element : std::views::reverse(elements)) {
        rest = constructed(location, rules::symbol::cons, row_of(std::move(element), std::move(rest)));
    }
    return rest;
}

}  // namespace

Expr ClauseBuilder::expression(const ast::Term& term, Sort sort) {
    checkpoint();
    // Chains of operators are the deepest trees, so they do not pass through the large frame of `lowered`.
    Expr result = term.kind == Kind::infix ? infix(term, sort) : lowered(term, sort);
    result.location = term.location;
    return result;
}

std::vector<Expr> ClauseBuilder::expressions(std::span<const ast::Term> terms, const std::vector<Sort>& sorts) {
    std::vector<Expr> row;
    row.reserve(terms.size());
    for (const ast::Term& term : terms) {
        row.push_back(expression(term, sorts[row.size()]));
    }
    return row;
}

Expr ClauseBuilder::lowered(const ast::Term& term, Sort sort) {
    std::vector<Sort> parts;
    switch (term.kind) {
        case Kind::variable:
            return {.kind = Expr::Kind::variable, .slot = use(term, sort)};
        case Kind::number:
            require(term, Sorts::number, sort);
            return {.kind = Expr::Kind::number, .number = term.number};
        case Kind::truth:
            require(term, Sorts::truth, sort);
            return constructed({}, term.name.text == "true" ? rules::symbol::yes : rules::symbol::no);
        case Kind::text:
            require(term, Sorts::text, sort);
            return {.kind = Expr::Kind::text, .text = term.name.text};
        case Kind::interpolation:
            require(term, Sorts::text, sort);
            parts.resize(term.operands.size());
            std::ranges::generate(parts, [&] { return sorts_.unknown(); });
            return computed({}, Builtin::format, expressions(term.operands, parts));
        case Kind::model:
            if (scope_.classes != nullptr) {
                return root_object(term, sort);
            }
            require(term, scope_.model_sort, sort);
            return {.kind = Expr::Kind::model};
        case Kind::construct: {
            const rules::Symbol symbol = constructor(term, sort, parts);
            return constructed({}, symbol, expressions(term.operands, parts));
        }
        case Kind::tuple:
            parts = require_compound(term, Sorts::Kind::tuple, term.operands.size(), sort);
            return constructed({}, rules::symbol::tuple, expressions(term.operands, parts));
        case Kind::call:
            return call(term, sort);
        case Kind::list:
        case Kind::open_list:
            return list(term, sort);
        case Kind::map:
            return map(term, sort);
        case Kind::list_comprehension:
        case Kind::map_comprehension:
        case Kind::exists:
            return quantified(term, sort);
        case Kind::conditional:
            return {.kind = Expr::Kind::conditional,
                    .operands = expressions(term.operands, {Sorts::truth, sort, sort})};
        case Kind::prefix:
            return prefix(term, sort);
        case Kind::index:
            return index(term, sort);
        case Kind::update:
            parts = require_compound(term, Sorts::Kind::map, 2, sort);
            return computed({}, Builtin::store,
                            expressions(term.operands, {sorts_.map(parts[0], parts[1]), parts[0], parts[1]}));
        default:
            error(term.location,
                  term.kind == Kind::alias ? "'@' can stand only in a pattern" : "'_' can stand only in a pattern",
                  "a value is needed here; to ask whether one has a shape, write 'exists(PATTERN = VALUE)'");
            sorts_.unify(sort, Sorts::broken);
            return {};
    }
}

Expr ClauseBuilder::list(const ast::Term& term, Sort sort) {
    const Sort element = require_compound(term, Sorts::Kind::list, 1, sort).front();
    const std::size_t count = term.operands.size() - (term.kind == Kind::open_list ? 1 : 0);
    std::vector<Expr> elements = expressions(std::span(term.operands).first(count), std::vector(count, element));
    return list_of(term.location, elements,
                   term.kind == Kind::open_list ? expression(term.operands.back(), sorts_.list(element))
                                                : constructed(term.location, rules::symbol::nil));
}

Expr ClauseBuilder::map(const ast::Term& term, Sort sort) {
    const std::vector<Sort> parts = require_compound(term, Sorts::Kind::map, 2, sort);
    std::vector<Expr> pairs;
    for (std::size_t place = 0; place < term.operands.size(); place += 2) {
        pairs.push_back(constructed(term.location, rules::symbol::tuple,
                                    expressions(std::span(term.operands).subspan(place, 2), parts)));
    }
    return computed({}, Builtin::to_map,
                    row_of(list_of(term.location, pairs, constructed(term.location, rules::symbol::nil))));
}

Expr ClauseBuilder::quantified(const ast::Term& term, Sort sort) {
    const std::size_t first_slot = variables_.size();
    Expr result = solvable(term.location, premises(term.premises));
    if (term.kind == Kind::exists) {
        require(term, Sorts::truth, sort);
    } else {
        const Sorts::Kind kind = term.kind == Kind::map_comprehension ? Sorts::Kind::map : Sorts::Kind::list;
        result.kind = Expr::Kind::comprehension;
        result.operands = expressions(term.operands, require_compound(term, kind, term.operands.size(), sort));
    }
    end_scope(first_slot);
    if (term.kind != Kind::map_comprehension) {
        return result;
    }
    result.operands = row_of(constructed(term.location, rules::symbol::tuple, std::move(result.operands)));
    return computed({}, Builtin::to_map, row_of(std::move(result)));
}

Expr ClauseBuilder::call(const ast::Term& term, Sort sort) {
    const std::optional<std::size_t> place = scope_.callable_names.find(unit_, term.name.text);
    if (!place) {
        return built_in(term, sort);
    }
    const Callable& callee = scope_.callables[*place];
    note_use(term.name.location, callee.declaration->name.location);
    const auto& [is_function, inputs, outputs] = callee.signature;
    std::vector<Expr> arguments = expressions(term.operands, operand_sorts(term, inputs));
    if (is_function) {
        require(term, outputs.front(), sort);
        return {.kind = Expr::Kind::call, .definition = callee.definition, .operands = std::move(arguments)};
    }
    if (!outputs.empty()) {
        error(term.name.location, in_quotes(term.name.text) + " is a relation with outputs, so it has no one value",
              fmt::format("use it in a premise, as '{}(...) -> PATTERN'", term.name.text));
    }
    require(term, outputs.empty() ? Sorts::truth : Sorts::broken, sort);
    return solvable({}, row_of(rules::Premise{.kind = rules::Premise::Kind::derive,
                                              .location = term.location,
                                              .definition = callee.definition,
                                              .values = std::move(arguments)}));
}

}  // namespace lockstep::custom::reader
