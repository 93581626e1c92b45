#include "symbolic/bits.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::symbolic {
namespace {

using Word = Bits::Word;

std::size_t width_for(Value highest) { return std::bit_width(static_cast<std::uint64_t>(highest)); }

/// Modulo 2 to the power `width`.
Word constant(Value value, std::size_t width) {
    Word bits(width);
    for (std::size_t i = 0; i < width; ++i) {
        bits[i] = Terms::boolean((value >> i & 1) != 0);
    }
    return bits;
}

Word resized(Word bits, std::size_t width) {
    bits.resize(width, Terms::falsity);
    return bits;
}

}  // namespace

std::size_t width_of(const Terms::Node& node) { return width_for(node.high - node.low); }

const Word& Bits::word(Term term) {
    known_.resize(words_.size());
    if (!known_[term]) {
        words_.visit(
            term, [&](Term part) { return known_[part].has_value(); },
            [&](Term part) { known_[part] = translate(words_[part]); });
    }
    return *known_[term];
}

Word Bits::of(std::size_t variable) {
    const Term term = words_.variable(variable);
    return resized(word(term), width_of(words_[term]));
}

Word Bits::encoded(Term value, std::size_t variable) {
    const Terms::Node target = words_[words_.variable(variable)];
    return target.is_boolean ? resized(word(value), width_of(target)) : rebased(value, target.low, width_of(target));
}

Term Bits::in_range(std::size_t variable) {
    const Terms::Node node = words_[words_.variable(variable)];
    return width_of(node) == 0 ? Terms::truth
                               : gates.negated(is_less(constant(node.high - node.low, width_of(node)), of(variable)));
}

/// The term's distance from `base`, modulo 2 to the power `width`.
Word Bits::rebased(Term term, Value base, std::size_t width) {
    return sum(resized(word(term), width), constant(words_[term].low - base, width));
}

Word Bits::translate(const Terms::Node& node) {
    const auto [a, b, c] = node.slots;
    const std::size_t width = width_of(node);
    switch (node.op) {
        case Op::constant:
            return constant(node.value, node.is_boolean ? 1 : 0);
        case Op::variable: {
            Word bits(width);
            std::ranges::generate(bits, [&] { return gates.variable(gates.add_boolean()); });
            return bits;
        }
        case Op::negation:
            return {gates.negated(gate(a))};
        case Op::conjunction:
            return {gates.both(gate(a), gate(b))};
        case Op::disjunction:
            return {gates.either(gate(a), gate(b))};
        case Op::equal:
        case Op::less: {
            if (words_[a].is_boolean) {
                return {gates.equal(gate(a), gate(b))};
            }
            const Value base = std::min(words_[a].low, words_[b].low);
            const std::size_t common = width_for(std::max(words_[a].high, words_[b].high) - base);
            const Word left = rebased(a, base, common);
            const Word right = rebased(b, base, common);
            return {node.op == Op::equal ? is_equal(left, right) : is_less(left, right)};
        }
        case Op::add:
        case Op::subtract: {
            const Value base = words_[b].low;
            const Word left = rebased(a, node.op == Op::add ? node.low - base : node.low + base, width);
            return node.op == Op::add ? sum(left, resized(word(b), width)) : difference(left, resized(word(b), width));
        }
        case Op::multiply: {
            const Word left = rebased(a, 0, width);
            return sum(product(left, rebased(b, 0, width)), constant(-node.low, width));
        }
        case Op::divide:
        case Op::modulo:
            return sum(resized(divided(node), width), constant(-node.low, width));
        case Op::conditional: {
            if (node.is_boolean) {
                return {gates.choice(gate(a), gate(b), gate(c))};
            }
            const Word then = rebased(b, node.low, width);
            return chosen(gate(a), then, rebased(c, node.low, width));
        }
        default:
            return rebased(a, node.low, width);
    }
}

Word Bits::sum(const Word& a, const Word& b, Term carry) {
    Word bits(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Term are_equal = gates.equal(a[i], b[i]);
        bits[i] = gates.equal(are_equal, carry);
        carry = gates.choice(are_equal, b[i], carry);
    }
    return bits;
}

Word Bits::difference(const Word& a, Word b) {
    std::ranges::transform(b, b.begin(), [&](Term bit) { return gates.negated(bit); });
    return sum(a, b, Terms::truth);
}

Word Bits::product(const Word& a, const Word& b) {
    Word total = constant(0, a.size());
    for (std::size_t i = 0; i < b.size(); ++i) {
        Word row = constant(0, a.size());
        for (std::size_t j = i; j < row.size(); ++j) {
            row[j] = gates.both(b[i], a[j - i]);
        }
        total = sum(total, row);
    }
    return total;
}

Word Bits::chosen(Term condition, const Word& then, const Word& otherwise) {
    Word bits(then.size());
    std::ranges::transform(then, otherwise, bits.begin(),
                           [&](Term x, Term y) { return gates.choice(condition, x, y); });
    return bits;
}

/// Long division.
Word Bits::divided(const Terms::Node& node) {
    const Terms::Node by = words_[node.slots[1]];
    const Word dividend = rebased(node.slots[0], 0, width_for(words_[node.slots[0]].high));
    const Word divisor = rebased(node.slots[1], 0, width_for(by.high) + 1);
    Word quotient(dividend.size());
    Word rest = constant(0, divisor.size());
    for (std::size_t i = dividend.size(); i > 0; --i) {
        rest.resize(width_for(by.high - 1));
        rest.insert(rest.begin(), dividend[i - 1]);
        rest = resized(std::move(rest), divisor.size());
        quotient[i - 1] = gates.negated(is_less(rest, divisor));
        rest = chosen(quotient[i - 1], difference(rest, divisor), rest);
    }
    return node.op == Op::divide ? quotient : rest;
}

Term Bits::is_equal(const Word& a, const Word& b) {
    Word same(a.size());
    std::ranges::transform(a, b, same.begin(), [&](Term x, Term y) { return gates.equal(x, y); });
    return gates.all_of(same);
}

Term Bits::is_less(const Word& a, const Word& b) {
    Term less = Terms::falsity;
    for (std::size_t i = 0; i < a.size(); ++i) {
        less = gates.choice(gates.equal(a[i], b[i]), less, b[i]);
    }
    return less;
}

}  // namespace lockstep::symbolic
