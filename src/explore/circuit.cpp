#include "explore/circuit.hpp"

#include <bit>
#include <map>
#include <utility>

namespace lockstep::explore {
namespace {

constexpr Word ones = ~Word{0};

}  // namespace

using Node = Circuit::Node;

Node Circuit::share(const Instruction& gate) {
    const auto [entry, added] = nodes_.try_emplace({gate.op, gate.a, gate.b, gate.c, gate.x, gate.y}, gates_.size());
    if (added) {
        gates_.push_back(gate);
    }
    return entry->second;
}

std::optional<Word> Circuit::known(Node node) const {
    return gates_[node].op == Opcode::constant ? std::optional(gates_[node].x) : std::nullopt;
}

Node Circuit::read(Node word, const Field& field) {
    return mask(shift(Opcode::shift_right, word, field.shift), field.ones, 0);
}

Node Circuit::write(Node word, const Field& field, Node value) {
    const Node cleared = mask(word, ~field.mask(), 0);
    return bitwise(Opcode::bit_or, cleared, shift(Opcode::shift_left, value, field.shift));
}

Node Circuit::mask(Node a, Word keep, Word set) {
    const Instruction inner = gates_[a];
    keep &= ~set;
    if (inner.op == Opcode::constant || keep == 0) {
        return constant((inner.x & keep) | set);
    }
    if (inner.op == Opcode::mask) {
        return mask(inner.a, inner.x & keep, (inner.y & keep) | set);
    }
    return keep == ones ? a : share({.op = Opcode::mask, .a = a, .x = keep, .y = set});
}

Node Circuit::shift(Opcode direction, Node a, unsigned distance) {
    const auto moved = [&](Word word) { return direction == Opcode::shift_left ? word << distance : word >> distance; };
    const Instruction inner = gates_[a];
    if (distance == 0) {
        return a;
    }
    if (inner.op == Opcode::constant) {
        return constant(moved(inner.x));
    }
    if (inner.op == Opcode::mask) {  // masks move outwards, where they merge with others
        return mask(shift(direction, inner.a, distance), moved(inner.x), moved(inner.y));
    }
    return share({.op = direction, .a = a, .x = distance});
}

Node Circuit::bitwise(Opcode op, Node a, Node b) {
    if (known(a)) {
        std::swap(a, b);
    }
    if (const auto fixed = known(b)) {
        return op == Opcode::bit_and ? mask(a, *fixed, 0) : mask(a, ones, *fixed);
    }
    return a == b ? a : share({.op = op, .a = std::min(a, b), .b = std::max(a, b)});
}

Node Circuit::add(Node a, Node b) {
    if (known(a) && known(b)) {
        return constant(*known(a) + *known(b));
    }
    if (known(a) == 0 || known(b) == 0) {
        return known(a) == 0 ? b : a;
    }
    return share({.op = Opcode::add, .a = std::min(a, b), .b = std::max(a, b)});
}

Node Circuit::multiply(Node a, Word factor) {
    Node sum = constant(0);
    for (; factor != 0; factor &= factor - 1) {
        sum = add(sum, shift(Opcode::shift_left, a, std::countr_zero(factor)));
    }
    return sum;
}

Node Circuit::match(Node a, Word bits, Word wanted) {
    const Instruction inner = gates_[a];
    if ((wanted & ~bits) != 0) {
        return truth(false);
    }
    if (inner.op == Opcode::constant || bits == 0) {
        return truth((inner.x & bits) == wanted);
    }
    if (inner.op == Opcode::mask) {
        const bool fixed_bits_agree = (inner.y & bits) == (wanted & ~inner.x);
        return fixed_bits_agree ? match(inner.a, bits & inner.x, wanted & inner.x) : truth(false);
    }
    if (inner.op == Opcode::shift_right && (bits << inner.x) >> inner.x == bits) {
        return match(inner.a, bits << inner.x, wanted << inner.x);
    }
    return share({.op = Opcode::match, .a = a, .x = bits, .y = wanted});
}

Node Circuit::equal(Node a, Node b) {
    if (known(a)) {
        std::swap(a, b);
    }
    if (const auto fixed = known(b)) {
        return match(a, ones, *fixed);
    }
    return a == b ? truth(true) : match(share({.op = Opcode::bit_xor, .a = a, .b = b}), ones, 0);
}

Node Circuit::negate(Node truth) {
    Instruction gate = gates_[truth];
    switch (gate.op) {
        case Opcode::constant:
            return constant(~gate.x);
        case Opcode::flip:
            return gate.a;
        case Opcode::mismatch:
            gate.op = Opcode::match;
            return share(gate);
        case Opcode::match:
            if (std::has_single_bit(gate.x)) {
                gate.y ^= gate.x;
            } else {
                gate.op = Opcode::mismatch;
            }
            return share(gate);
        default:
            return share({.op = Opcode::flip, .a = truth, .x = ones});
    }
}

Node Circuit::join(std::span<const Node> truths, bool conjunction) {
    const Opcode op = conjunction ? Opcode::bit_and : Opcode::bit_or;
    const auto as_conjunct = [&](Node node) { return conjunction ? node : negate(node); };
    Node joined = truth(conjunction);
    std::map<Node, std::pair<Word, Word>> matches;  // for each word tested: which bits, and their wanted values
    for (const Node part : truths) {
        const Node conjunct = as_conjunct(part);
        const Instruction gate = gates_[conjunct];
        if (gate.op != Opcode::match) {
            joined = bitwise(op, joined, part);
            continue;
        }
        auto& [bits, wanted] = matches[gate.a];
        if (((wanted ^ gate.y) & bits & gate.x) != 0) {
            return truth(!conjunction);
        }
        bits |= gate.x;
        wanted |= gate.y;
    }
    for (const auto& [word, test] : matches) {
        joined = bitwise(op, joined, as_conjunct(match(word, test.first, test.second)));
    }
    return joined;
}

Node Circuit::select(Node truth, Node then, Node otherwise) {
    if (const auto fixed = known(truth)) {
        return *fixed != 0 ? then : otherwise;
    }
    return then == otherwise ? then : share({.op = Opcode::select, .a = truth, .b = then, .c = otherwise});
}

}  // namespace lockstep::explore
