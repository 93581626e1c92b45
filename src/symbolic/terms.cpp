#include "symbolic/terms.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>

#include "data/terms.hpp"

namespace lockstep::symbolic {
namespace {

/// The values that an arithmetic operation can give. The checker has seen to it that those which matter fit.
std::pair<Value, Value> range_of(Op op, const Terms::Node& a, const Terms::Node& b) {
    if (op == Op::modulo && a.low == a.high && b.low == b.high) {
        return {a.low % b.low, a.low % b.low};
    }
    constexpr std::array same{data::Op::add, data::Op::subtract, data::Op::multiply, data::Op::divide,
                              data::Op::modulo};
    const data::TypePtr range = data::range_of(same[static_cast<int>(op) - static_cast<int>(Op::add)],
                                               {.low = a.low, .high = a.high}, {.low = b.low, .high = b.high});
    return range ? std::pair(range->low, range->high) : std::pair(-data::max_magnitude, data::max_magnitude);
}

}  // namespace

Terms::Terms() : nodes_{{.value = 0, .low = 0, .high = 0}, {.value = 1, .low = 1, .high = 1}} {}

Term Terms::make(Op op, bool is_boolean, std::initializer_list<Term> operands, Value low, Value high, Value value) {
    Node node{op, is_boolean, static_cast<std::uint8_t>(operands.size()), {}, value, low, high};
    std::ranges::copy(operands, node.slots.begin());
    const auto [entry, added] = known_.try_emplace({op, node.slots, op == Op::variable ? value : low, high}, size());
    if (added) {
        nodes_.push_back(node);
    }
    const Term term = entry->second;
    checkpoint();
    return term;
}

std::size_t Terms::add_fixed(Term constant) {
    variables_.push_back(constant);
    return variables_.size() - 1;
}

std::size_t Terms::add_boolean() { return add_fixed(make(Op::variable, true, {}, 0, 1, variables())); }

std::size_t Terms::add_integer(Value low, Value high) {
    return add_fixed(low == high ? number(low) : make(Op::variable, false, {}, low, high, variables()));
}

Term Terms::number(Value value) { return make(Op::constant, false, {}, value, value, value); }

Term Terms::as_boolean(Term a) { return nodes_[a].is_boolean ? a : differ(a, number(0)); }

Term Terms::as_integer(Term a) {
    if (!nodes_[a].is_boolean) {
        return a;
    }
    const Term one = number(1);
    return choice(a, one, number(0));
}

Term Terms::negated(Term a) {
    a = as_boolean(a);
    return is_constant(a)                 ? boolean(a == falsity)
           : nodes_[a].op == Op::negation ? nodes_[a].slots[0]
                                          : make(Op::negation, true, {a});
}

bool Terms::are_opposed(Term a, Term b) const {
    const Node& later = nodes_[std::max(a, b)];
    return later.op == Op::negation && later.slots[0] == std::min(a, b);
}

Term Terms::junction(Op op, Term a, Term b) {
    a = as_boolean(a);
    b = as_boolean(b);
    if (a > b) {
        std::swap(a, b);
    }
    const Term deciding = boolean(op == Op::disjunction);
    if (a == deciding || are_opposed(a, b)) {
        return deciding;
    }
    if (is_constant(a) || a == b) {
        return b;
    }
    if (const Node& outer = nodes_[b]; outer.op == op) {
        if (outer.slots[0] == a || outer.slots[1] == a) {
            return b;
        }
        if (are_opposed(outer.slots[0], a) || are_opposed(outer.slots[1], a)) {
            return deciding;
        }
    }
    return make(op, true, {a, b});
}

Term Terms::junction(Op op, std::span<const Term> parts) {
    if (parts.size() < 2) {
        return parts.empty() ? boolean(op == Op::conjunction) : as_boolean(parts.front());
    }
    const Term first_half = junction(op, parts.first(parts.size() / 2));
    return junction(op, first_half, junction(op, parts.subspan(parts.size() / 2)));
}

Term Terms::equal(Term a, Term b) {
    if (a == b) {
        return truth;
    }
    if (nodes_[a].is_boolean && nodes_[b].is_boolean) {
        const auto [first, second] = std::minmax(a, b);
        return is_constant(first)  ? (first == truth ? second : negated(second))
               : are_opposed(a, b) ? falsity
                                   : make(Op::equal, true, {first, second});
    }
    a = as_integer(a);
    b = as_integer(b);
    if (is_constant(a) || (!is_constant(b) && a > b)) {
        std::swap(a, b);
    }
    const Node left = nodes_[a];
    const Node right = nodes_[b];
    if (a == b || left.high < right.low || right.high < left.low) {
        return boolean(a == b);
    }
    if (left.op == Op::conditional && is_constant(b) && is_constant(left.slots[1]) && is_constant(left.slots[2])) {
        return choice(left.slots[0], boolean(left.slots[1] == b), boolean(left.slots[2] == b));
    }
    return make(Op::equal, true, {a, b});
}

Term Terms::less(Term a, Term b) {
    a = as_integer(a);
    b = as_integer(b);
    if (a == b || nodes_[a].high < nodes_[b].low || nodes_[a].low >= nodes_[b].high) {
        return boolean(nodes_[a].high < nodes_[b].low);
    }
    return make(Op::less, true, {a, b});
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
    condition = as_boolean(condition);
    if (nodes_[then].is_boolean != nodes_[otherwise].is_boolean) {
        then = as_integer(then);
        otherwise = as_integer(otherwise);
    }
    if (nodes_[condition].op == Op::negation) {
        condition = nodes_[condition].slots[0];
        std::swap(then, otherwise);
    }
    const auto side = [&](Term term, std::size_t slot) {
        const Node& node = nodes_[term];
        return node.op == Op::conditional && node.slots[0] == condition ? node.slots[slot] : term;
    };
    then = side(then, 1);
    otherwise = side(otherwise, 2);
    if (is_constant(condition) || then == otherwise) {
        return condition == falsity ? otherwise : then;
    }
    const Node first = nodes_[then];
    const Node second = nodes_[otherwise];
    if (first.is_boolean && (is_constant(then) || then == condition)) {
        return then != falsity ? either(condition, otherwise) : both(negated(condition), otherwise);
    }
    if (first.is_boolean && (is_constant(otherwise) || otherwise == condition)) {
        return otherwise == truth ? either(negated(condition), then) : both(condition, then);
    }
    return make(Op::conditional, first.is_boolean, {condition, then, otherwise}, std::min(first.low, second.low),
                std::max(first.high, second.high));
}

Term Terms::calculated(Op op, Term a, Term b) {
    a = as_integer(a);
    b = as_integer(b);
    const auto at_least = [&](Term term, Value least) {
        const Term bound = number(least);
        return within(choice(less(term, bound), bound, term), least, data::max_magnitude);
    };
    if (op == Op::divide || op == Op::modulo) {
        a = at_least(a, 0);
        b = at_least(b, 1);
    } else if (op != Op::subtract && (is_constant(a) || (!is_constant(b) && a > b))) {
        std::swap(a, b);
    }
    const Value neutral = op == Op::multiply || op == Op::divide ? 1 : 0;
    if (op == Op::modulo ? nodes_[a].high < nodes_[b].low : is_constant(b) && nodes_[b].value == neutral) {
        return a;
    }
    const auto [low, high] = range_of(op, nodes_[a], nodes_[b]);
    return low == high ? number(low) : make(op, false, {a, b}, low, high);
}

Term Terms::within(Term a, Value low, Value high) {
    a = as_integer(a);
    const Node node = nodes_[a];
    if (node.low >= low && node.high <= high) {
        return a;
    }
    const Value first = std::clamp(node.low, low, high);
    const Value last = std::clamp(node.high, low, high);
    return first == last ? number(first) : make(Op::within, false, {a}, first, last);
}

std::vector<Term> Terms::parts_of(std::span<const Term> roots) const {
    absl::flat_hash_set<Term> seen;
    for (const Term root : roots) {
        visit(root, [&](Term term) { return seen.contains(term); }, [&](Term term) { seen.insert(term); });
    }
    std::vector<Term> parts(seen.begin(), seen.end());
    std::ranges::sort(parts);
    return parts;
}

std::vector<std::size_t> Terms::variables_of(std::span<const Term> roots) const {
    std::vector<std::size_t> numbers;
    for (const Term part : parts_of(roots)) {
        if (nodes_[part].op == Op::variable) {
            numbers.push_back(nodes_[part].value);
        }
    }
    return numbers;
}

}  // namespace lockstep::symbolic
