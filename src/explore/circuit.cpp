#include "explore/circuit.hpp"

#include <bit>
#include <map>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::explore {
namespace {

constexpr Word ones = ~Word{0};

}  // namespace

using Node = Circuit::Node;

Node Circuit::share(const Instruction& gate) {
    checkpoint();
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
    // Looks past recent writes to other fields, so that copies of neighbouring fields have one source and merge.
    for (int passed = 0; passed < 64; ++passed) {
        const Instruction& gate = gates_[word];
        const Word changed = gate.op == Opcode::insert ? gate.x : gate.op == Opcode::mask ? ~gate.x : ones;
        if ((changed & field.mask()) != 0) {
            break;
        }
        word = gate.a;
    }
    return mask(rotate(word, 64 - field.shift), field.ones, 0);
}

Node Circuit::write(Node word, const Field& field, Node value) {
    Instruction gate{.op = Opcode::insert, .a = word, .b = rotate(value, field.shift), .x = field.mask()};
    if (const auto fixed = known(gate.b)) {
        return mask(word, ~gate.x, *fixed);
    }
    if (gates_[gate.b].op == Opcode::mask && (gates_[gate.b].x & gate.x) == gate.x) {
        gate.b = gates_[gate.b].a;
    }
    if (gates_[gate.b].op == Opcode::rotate) {
        gate.y = gates_[gate.b].y;
        gate.b = gates_[gate.b].a;
    }
    if (const Instruction& last = gates_[word]; last.op == Opcode::insert && last.b == gate.b && last.y == gate.y) {
        gate.a = last.a;
        gate.x |= last.x;
    }
    return share(gate);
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

Node Circuit::rotate(Node a, Word distance) {
    distance %= 64;
    const auto moved = [&](Word word) { return std::rotl(word, static_cast<int>(distance)); };
    const Instruction inner = gates_[a];
    switch (inner.op) {
        case Opcode::constant:
            return constant(moved(inner.x));
        case Opcode::rotate:
            return rotate(inner.a, inner.y + distance);
        case Opcode::mask:  // masks move outwards, where they merge with others
            return mask(rotate(inner.a, distance), moved(inner.x), moved(inner.y));
        default:
            return distance == 0 ? a : share({.op = Opcode::rotate, .a = a, .y = distance});
    }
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

std::pair<Node, Word> Circuit::split_sum(Node node) const {
    const Instruction& gate = gates_[node];
    return gate.op == Opcode::add && known(gate.b) ? std::pair(gate.a, *known(gate.b)) : std::pair(node, Word{0});
}

Node Circuit::add(Node a, Node b) {
    if (known(a)) {
        std::swap(a, b);
    }
    if (!known(b)) {
        return share({.op = Opcode::add, .a = std::min(a, b), .b = std::max(a, b)});
    }
    const auto [rest, earlier] = split_sum(a);
    const Word sum = earlier + *known(b);
    if (known(rest) || sum == 0) {
        return known(rest) ? constant(*known(rest) + sum) : rest;
    }
    return share({.op = Opcode::add, .a = rest, .b = constant(sum)});
}

Node Circuit::subtract(Node a, Node b) {
    return known(b) ? add(a, constant(-*known(b))) : share({.op = Opcode::subtract, .a = a, .b = b});
}

Node Circuit::multiply(Node a, Node b) {
    if (known(a)) {
        std::swap(a, b);
    }
    if (!known(b) || std::popcount(*known(b)) > 3) {
        return known(a) ? constant(*known(a) * *known(b)) : share({.op = Opcode::multiply, .a = a, .b = b});
    }
    Node sum = constant(0);
    for (Word factor = *known(b); factor != 0; factor &= factor - 1) {
        const int distance = std::countr_zero(factor);
        sum = add(sum, mask(rotate(a, distance), ones << distance, 0));
    }
    return sum;
}

Node Circuit::divide(Opcode op, Node a, Node b) {
    if (const auto divisor = known(b); divisor && std::has_single_bit(*divisor)) {
        const int distance = std::countr_zero(*divisor);
        return op == Opcode::modulo ? mask(a, *divisor - 1, 0) : mask(rotate(a, 64 - distance), ones >> distance, 0);
    }
    return known(a) && known(b) ? constant(calculate(op, *known(a), *known(b))) : share({.op = op, .a = a, .b = b});
}

Node Circuit::less(Node a, Node b) {
    if (known(a) && known(b)) {
        return truth(static_cast<std::int64_t>(*known(a)) < static_cast<std::int64_t>(*known(b)));
    }
    return share({.op = Opcode::less, .a = a, .b = b});
}

Node Circuit::fork(Node truth) {
    return known(truth) == 0 ? truth : share({.op = Opcode::fork, .a = truth, .x = gates_.size()});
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
    if (inner.op == Opcode::rotate) {
        const auto distance = static_cast<int>(inner.y);
        return match(inner.a, std::rotr(bits, distance), std::rotr(wanted, distance));
    }
    return share({.op = Opcode::match, .a = a, .x = bits, .y = wanted});
}

Node Circuit::equal(Node a, Node b) {
    if (known(a)) {
        std::swap(a, b);
    }
    if (const auto fixed = known(b)) {
        const auto [rest, added] = split_sum(a);
        return match(rest, ones, *fixed - added);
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
    if (known(then) == 0 || known(otherwise) == 0) {
        return known(then) == 0 ? bitwise(Opcode::bit_and, negate(truth), otherwise)
                                : bitwise(Opcode::bit_and, truth, then);
    }
    return then == otherwise ? then : share({.op = Opcode::select, .a = truth, .b = then, .c = otherwise});
}

}  // namespace lockstep::explore
