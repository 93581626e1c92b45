// The patterns and premises of `ClauseBuilder`.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/custom/reader/clause_builder.hpp"
#include "notations/custom/reader/forms.hpp"

namespace lockstep::custom::reader {

using Kind = ast::Term::Kind;
using rules::Pattern;
using rules::Premise;

Pattern ClauseBuilder::pattern(const ast::Term& term, Sort sort, std::size_t depth) {
    checkpoint();
    Pattern result{.kind = Pattern::Kind::construct};
    std::vector<Sort> parts;
    switch (term.kind) {
        case Kind::wildcard:
            return {};
        case Kind::variable:
        case Kind::alias:
            if (term.kind == Kind::alias && bound_.contains(term.name.text)) {
                error(term.name.location, fmt::format("the variable {} has a value already", in_quotes(term.name.text)),
                      "put a new name before '@'");
            }
            result = bound_.contains(term.name.text)
                         ? Pattern{.kind = Pattern::Kind::same, .slot = use(term, sort)}
                         : Pattern{.kind = Pattern::Kind::bind, .slot = bind(term.name, sort)};
            parts.assign(term.operands.size(), sort);
            break;
        case Kind::number:
            require(term, Sorts::number, sort);
            return {.kind = Pattern::Kind::number, .number = term.number};
        case Kind::text:
            require(term, Sorts::text, sort);
            return {.kind = Pattern::Kind::text, .text = term.name.text};
        case Kind::truth:
            require(term, Sorts::truth, sort);
            result.symbol = term.name.text == "true" ? rules::symbol::yes : rules::symbol::no;
            break;
        case Kind::construct:
            result.symbol = constructor(term, sort, parts);
            break;
        case Kind::tuple:
            result.symbol = rules::symbol::tuple;
            parts = require_compound(term, Sorts::Kind::tuple, term.operands.size(), sort);
            break;
        case Kind::list:
        case Kind::open_list:
            return list_pattern(term, sort, depth);
        default:
            error(term.location, "this is an expression, where a pattern must stand",
                  "put a new variable here, and compare it with '==' in a premise");
            parts.assign(term.operands.size(), Sorts::broken);
    }
    for (std::size_t place = 0; place < parts.size(); ++place) {
        result.operands.push_back(pattern(term.operands[place], parts[place], depth + 1));
    }
    return result;
}

Pattern ClauseBuilder::list_pattern(const ast::Term& term, Sort sort, std::size_t depth) {
    if (depth + term.operands.size() > ast::max_height) {
        error(term.location, fmt::format("this pattern is more than {} elements deep", ast::max_height),
              "that is the limit; compare with '==' instead");
        return {};
    }
    const Sort element = require_compound(term, Sorts::Kind::list, 1, sort).front();
    Pattern whole;
    Pattern* rest = &whole;
    for (const ast::Term& operand : term.operands) {
        ++depth;
        if (term.kind == Kind::open_list && &operand == &term.operands.back()) {
            *rest = pattern(operand, sorts_.list(element), depth);
            return whole;
        }
        *rest = {.kind = Pattern::Kind::construct,
                 .symbol = rules::symbol::cons,
                 .operands = row_of(pattern(operand, element, depth), Pattern{})};
        rest = &rest->operands.back();
    }
    *rest = {.kind = Pattern::Kind::construct, .symbol = rules::symbol::nil};
    return whole;
}

bool ClauseBuilder::binds(const ast::Term& term) const {
    switch (term.kind) {
        case Kind::wildcard:
        case Kind::alias:
            return true;
        case Kind::variable:
            return !bound_.contains(term.name.text);
        case Kind::construct:
        case Kind::tuple:
        case Kind::list:
        case Kind::open_list:
            return std::ranges::any_of(term.operands, [&](const ast::Term& operand) { return binds(operand); });
        default:
            return false;
    }
}

std::vector<Premise> ClauseBuilder::premises(const std::vector<ast::Premise>& written) {
    std::vector<Premise> row;
    row.reserve(written.size());
    for (const ast::Premise& one : written) {
        row.push_back(premise(one));
        row.back().location = one.location;
    }
    return row;
}

const Callable* ClauseBuilder::relation_of(const ast::Term& term) const {
    const auto place = term.kind == Kind::call ? scope_.callable_names.find(unit_, term.name.text) : std::nullopt;
    return place && !scope_.callables[*place].signature.is_function ? &scope_.callables[*place] : nullptr;
}

Premise ClauseBuilder::premise(const ast::Premise& written) {
    const ast::Term& left = written.left;
    if (written.kind == ast::Premise::Kind::match) {
        const Sort sort = sorts_.unknown();
        Premise match{.kind = Premise::Kind::match, .values = row_of(expression(written.right, sort))};
        match.patterns.push_back(pattern(left, sort));
        return match;
    }
    const bool is_negated = left.kind == Kind::prefix && left.name.text == "not";
    const ast::Term& core = is_negated ? left.operands.front() : left;
    if (written.kind == ast::Premise::Kind::goal || relation_of(core) != nullptr) {
        const std::size_t first_slot = variables_.size();
        Premise derive = goal(written, core);
        if (!is_negated) {
            return derive;
        }
        end_scope(first_slot);
        return {.values = row_of(negated(written.location, solvable(written.location, row_of(std::move(derive)))))};
    }
    if (left.kind == Kind::infix && left.name.text == "in" && binds(left.operands.front())) {
        return generator(left);
    }
    return {.values = row_of(expression(left, Sorts::truth))};
}

Premise ClauseBuilder::generator(const ast::Term& term) {
    auto [value, is_map, key, element] = collection(term.operands.back());
    if (is_map) {
        value = computed(term.location, rules::Builtin::entries, row_of(std::move(value)));
        element = sorts_.tuple({key, element});
    }
    return {.kind = Premise::Kind::member,
            .values = row_of(std::move(value)),
            .patterns = row_of(pattern(term.operands.front(), element))};
}

Premise ClauseBuilder::goal(const ast::Premise& written, const ast::Term& call) {
    Premise result{.kind = Premise::Kind::derive, .location = written.location};
    if (const Callable* relation = relation_of(call)) {
        note_use(call.name.location, relation->declaration->name.location);
        result.definition = relation->definition;
        result.values = expressions(call.operands, operand_sorts(call, relation->signature.inputs));
        for (const ast::Term* output : outputs_of(written, *relation)) {
            result.patterns.push_back(pattern(*output, relation->signature.outputs[result.patterns.size()]));
        }
    } else if (call.kind != Kind::call) {
        error(call.location, "only a relation can stand before '->'", "write 'relation(ARGUMENTS) -> PATTERN'");
    } else if (scope_.callable_names.resolve(unit_, call.name, "declare it with 'relation'")) {
        error(call.name.location, in_quotes(call.name.text) + " is a function, and not a relation",
              fmt::format("write 'PATTERN = {}(...)'", call.name.text));
    }
    if (result.patterns.empty()) {
        pattern(written.right, Sorts::broken);  // its variables are not to be reported too
    }
    return result;
}

}  // namespace lockstep::custom::reader
