// The built-in functions on numbers and lists, and how values are compared and spelled.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "lts/alphabet.hpp"
#include "notations/mcrl2/evaluator.hpp"

namespace lockstep::mcrl2 {
namespace {

using Kind = Sort::Kind;

constexpr std::size_t max_spelling = 100'000;

/// Whether the numbers that stand for its values are equal and ordered as the values are.
bool is_plain(const Sort& sort) { return sort.kind < Kind::structure || sort.is_enumeration; }

Value in_range(Value number, const Node& node) {
    if (number <= -infinity || number >= infinity) {
        throw InputError(node.location, in_quotes(node.location.text()) + " overflows in a state that is reached",
                         "numbers must stay between -2^62 and 2^62");
    }
    return number;
}

Value product(Value a, Value b, const Node& node) {
    Value result = 0;
    return in_range(__builtin_mul_overflow(a, b, &result) ? infinity : result, node);
}

Value power(Value base, Value exponent, const Node& node) {
    Value result = exponent % 2 == 1 ? base : 1;
    while ((exponent /= 2) > 0) {
        base = product(base, base, node);
        result = exponent % 2 == 1 ? product(result, base, node) : result;
    }
    return result;
}

}  // namespace

Value Evaluator::operate(const Node& node, Value a, Value b) {
    switch (node.op) {
        case Op::equal:
            return equal(a, b, *node.about, node);
        case Op::unequal:
            return is_undefined(a = equal(a, b, *node.about, node)) ? a : 1 - a;
        case Op::less:
            return Value{order(a, b, *node.about, node) < 0};
        case Op::at_most:
            return Value{order(a, b, *node.about, node) <= 0};
        case Op::greater:
            return Value{order(a, b, *node.about, node) > 0};
        case Op::at_least:
            return Value{order(a, b, *node.about, node) >= 0};
        case Op::add:
            return in_range(a + b, node);
        case Op::subtract:
            return in_range(a - b, node);
        case Op::multiply:
            return product(a, b, node);
        case Op::divide:
            return a / b - (a % b < 0 ? 1 : 0);
        case Op::modulo:
            return a % b + (a % b < 0 ? b : 0);
        case Op::power:
            return power(a, b, node);
        case Op::negate:
            return -a;
        case Op::minimum:
            return std::min(a, b);
        case Op::maximum:
            return std::max(a, b);
        case Op::absolute:
            return std::max(a, -a);
        case Op::successor:
            return in_range(a + 1, node);
        case Op::predecessor:
            return in_range(a - 1, node);
        case Op::convert:
            return a >= node.sort->lowest() ? a : undefined(node);
        default:
            return operate_on_list(node, a, b);
    }
}

Value Evaluator::operate_on_list(const Node& node, Value a, Value b) {
    switch (node.op) {
        case Op::prepend:
            return terms.add({a, b});
        case Op::append:
            return prepend(elements(a, node), terms.add({b, nil}));
        case Op::concatenate:
            return prepend(elements(a, node), b);
        case Op::length:
            return std::ssize(elements(a, node));
        case Op::member: {
            Value found = 0;
            for (; b != nil && found == 0; b = terms[b][1]) {
                spend(node);
                found = equal(a, terms[b][0], *node.about, node);
            }
            return found;
        }
        case Op::head:
        case Op::element:
            for (; a != nil && b > 0; --b) {
                spend(node);
                a = terms[a][1];
            }
            return a == nil ? undefined(node) : terms[a][0];
        case Op::tail:
            return a == nil ? undefined(node) : terms[a][1];
        default: {
            const std::vector<Value> all = elements(a, node);
            return a == nil              ? undefined(node)
                   : node.op == Op::last ? all.back()
                                         : prepend(Term(all).first(all.size() - 1), nil);
        }
    }
}

Value Evaluator::list(const Node& node, Value* slots) {
    Value result = nil;
    for (const Node& part : node.parts | std::views::reverse) {
        const Value element = value(part, slots);
        if (is_undefined(element)) {
            return element;
        }
        result = terms.add({element, result});
    }
    return result;
}

std::vector<Value> Evaluator::elements(Value list, const Node& place) {
    std::vector<Value> all;
    for (; list != nil; list = terms[list][1]) {
        spend(place);
        all.push_back(terms[list][0]);
    }
    return all;
}

Value Evaluator::prepend(Term elements, Value list) {
    for (const Value element : elements | std::views::reverse) {
        list = terms.add({element, list});
    }
    return list;
}

/// Different terms may still be equal if there are functions in them.
Value Evaluator::equal(Value a, Value b, const Sort& sort, const Node& place) {
    if (is_undefined(a) || is_undefined(b)) {
        return std::min(a, b);
    }
    if (a == b || is_plain(sort)) {
        return Value{a == b};
    }
    const Frame level(*this, place);
    spend(place);
    if (sort.kind == Kind::function) {
        return equal_functions(a, b, sort, place);
    }
    Value same = 1;
    if (sort.kind == Kind::list) {
        for (; a != nil && b != nil && same == 1; a = terms[a][1], b = terms[b][1]) {
            spend(place);
            same = equal(terms[a][0], terms[b][0], *sort.parts[0], place);
        }
        return same == 1 ? Value{a == b} : same;
    }
    same = Value{terms[a][0] == terms[b][0]};
    for (std::size_t i = 1; i < terms[a].size() && same == 1; ++i) {
        same = equal(terms[a][i], terms[b][i], *sort.fields(terms[a][0])[i - 1], place);
    }
    return same;
}

/// Constructors are ordered as they are declared; fields and elements decide from left to right.
int Evaluator::order(Value a, Value b, const Sort& sort, const Node& place) {
    if (a == b || is_plain(sort)) {
        return a == b ? 0 : a < b ? -1 : 1;
    }
    if (sort.kind == Kind::function) {
        throw InputError(place.location, "an order on functions is not supported", "compare their values");
    }
    const Frame level(*this, place);
    if (sort.kind == Kind::list) {
        for (; a != nil && b != nil && terms[a][0] == terms[b][0]; a = terms[a][1], b = terms[b][1]) {
            spend(place);
        }
        return a == nil ? -1 : b == nil ? 1 : order(terms[a][0], terms[b][0], *sort.parts[0], place);
    }
    const auto [left, right] = std::ranges::mismatch(terms[a], terms[b]);
    const std::size_t at = left - terms[a].begin();
    return at == 0 ? (*left < *right ? -1 : 1) : order(*left, *right, *sort.fields(terms[a][0])[at - 1], place);
}

std::string Evaluator::spell(Value value, const Sort& sort, const Node& place) {
    need(value);
    if (sort.kind < Kind::structure) {
        return sort.is_number() ? std::to_string(value) : value == 1 ? "true" : "false";
    }
    if (sort.kind == Kind::function) {
        throw InputError(place.location, "a function as the argument of a visible action is not supported",
                         "hide the action, or pass the function's values");
    }
    const Frame level(*this, place);
    const Frame wide_level(*this, place);  // this function takes more of the stack than most
    const bool is_list = sort.kind == Kind::list;
    const Term term = terms[value];
    std::vector<std::string> parts;
    std::size_t length = 0;
    for (const Value part : is_list ? elements(value, place) : std::vector(term.begin() + 1, term.end())) {
        parts.push_back(spell(part, is_list ? *sort.parts[0] : *sort.fields(term[0])[parts.size()], place));
        length += parts.back().size();
        if (length > max_spelling) {
            throw InputError(place.location, "a label of this action is longer than 100,000 characters",
                             "check that its data does not grow for ever");
        }
    }
    return is_list ? fmt::format("[{}]", fmt::join(parts, ", "))
                   : lts::spell_label(program.functions[term[0]].name, parts);
}

}  // namespace lockstep::mcrl2
