#include "symbolic/bdd/encoding.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "symbolic/bdd/order.hpp"

namespace lockstep::symbolic::bdd {
namespace {

/// A renaming has an entry for every variable, so steps share a few.
constexpr Slot most_renamings = 128;

constexpr std::size_t usual_gate = 600;
constexpr std::size_t usual_gate_per_slot = 4;

Bdd applied(const Terms::Node& gate, const std::array<Bdd, 3>& operands) {
    const auto& [a, b, c] = operands;
    switch (gate.op) {
        case Op::constant:
            return gate.value != 0 ? bddtrue : bddfalse;
        case Op::negation:
            return !a;
        case Op::conjunction:
            return a & b;
        case Op::disjunction:
            return a | b;
        case Op::equal:
            return bdd_biimp(a, b);
        default:
            return bdd_ite(a, b, c);
    }
}

Bdd spelling(const std::vector<Slot>& slots, std::uint64_t number) {
    std::vector<Bdd> bits(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        bits[i] = (number >> i & 1) != 0 ? bdd_ithvar(now(slots[i])) : bdd_nithvar(now(slots[i]));
    }
    return stacked(std::move(bits));
}

}  // namespace

Encoding::Layout::Layout(const Relation& relation) : slots(relation.terms.variables()) {
    const auto take = [&](bool for_input) {
        is_input.push_back(for_input);
        return static_cast<Slot>(is_input.size() - 1);
    };
    tag.resize(std::bit_width(relation.signature.labels.size()));
    std::generate(tag.rbegin(), tag.rend(), [&] { return take(false); });
    for (const Bundle& bundle : order_of(relation)) {
        std::size_t widest = 0;
        for (const std::size_t variable : bundle) {
            slots[variable].resize(width_of(relation.terms[relation.terms.variable(variable)]));
            widest = std::max(widest, slots[variable].size());
        }
        for (std::size_t bit = widest; bit-- > 0;) {
            for (const std::size_t variable : bundle) {
                if (bit < slots[variable].size()) {
                    slots[variable][bit] = take(variable >= relation.cells());
                }
            }
        }
    }
    for (std::size_t cell = 0; cell < relation.cells(); ++cell) {
        state.insert(state.end(), slots[cell].begin(), slots[cell].end());
    }
    std::ranges::sort(state);
}

Encoding::Encoding(Relation& relation, Budget& budget, std::optional<std::size_t> largest_gate)
    : relation_(relation),
      budget_(budget),
      layout_(relation),
      package_(slots(), budget),
      bits_(relation.terms),
      largest_gate_(largest_gate.value_or(usual_gate + usual_gate_per_slot * slots())) {
    for (std::size_t variable = 0; variable < layout_.slots.size(); ++variable) {
        const Bits::Word word = bits_.of(variable);
        slot_of_bit_.resize(bits_.gates.variables());
        for (std::size_t i = 0; i < word.size(); ++i) {
            slot_of_bit_[bits_.gates[word[i]].value] = slots_of(variable)[i];
        }
    }
    std::vector<int> inputs;
    std::vector<int> others;
    for (Slot slot = 0; slot < slots(); ++slot) {
        (layout_.is_input[slot] ? inputs : others).push_back(now(slot));
    }
    inputs_ = cube_of(inputs);
    point_variables_ = cube_of(others);
    std::vector<Bdd> ranges;
    for (std::size_t input = relation.cells(); input < layout_.slots.size(); ++input) {
        ranges.push_back(in_range(input));
    }
    inputs_in_range_ = stacked(std::move(ranges));
}

void Encoding::confine_to(const Bdd& states) {
    if (!same(states, std::exchange(confines_, states))) {
        for (const Term gate : std::exchange(cut_down_, {})) {
            gates_[gate].value.reset();
        }
    }
}

void Encoding::translate(Term gate) {
    const Terms::Node node = bits_.gates[gate];
    auto& [value, is_cut] = gates_[gate];
    std::array<Bdd, 3> operands;
    for (std::size_t i = 0; i < node.arity; ++i) {
        is_cut = is_cut || gates_[node.slots[i]].is_cut;
    }
    for (std::size_t i = 0; i < node.arity; ++i) {
        const Gate& operand = gates_[node.slots[i]];
        operands[i] = is_cut && !operand.is_cut ? bdd_simplify(*operand.value, confines_) : *operand.value;
    }
    value = node.op == Op::variable ? bdd_ithvar(now(slot_of_bit_[node.value])) : applied(node, operands);
    if (size_of(*value) > largest_gate_) {
        value = bdd_simplify(*value, confines_);
        is_cut = true;
    }
    if (is_cut) {
        cut_down_.push_back(gate);
    }
}

Bdd Encoding::gate(Term root) {
    gates_.resize(bits_.gates.size());
    bits_.gates.visit(
        root, [&](Term part) { return gates_[part].value.has_value(); }, [&](Term part) { translate(part); });
    cuts_ += gates_[root].is_cut ? 1 : 0;
    return *gates_[root].value;
}

std::vector<Bdd> Encoding::of(const Update& update) {
    const Bits::Word word = bits_.encoded(update.value, update.cell);
    std::vector<Bdd> bits(word.size());
    std::ranges::transform(word, bits.begin(), [&](Term bit) { return gate(bit); });
    return bits;
}

std::vector<Bdd> Encoding::parts_of(Term condition, Op junction) {
    const Op dual = junction == Op::conjunction ? Op::disjunction : Op::conjunction;
    std::vector<Bdd> parts;
    absl::flat_hash_set<std::pair<Term, bool>> seen;
    for (std::vector<std::pair<Term, bool>> stack{{condition, true}}; !stack.empty();) {
        const auto [term, positive] = stack.back();
        stack.pop_back();
        const Terms::Node node = relation_.terms[term];
        if (!seen.emplace(term, positive).second) {
            continue;
        }
        if (node.op == Op::negation) {
            stack.emplace_back(node.slots[0], !positive);
        } else if (node.op == (positive ? junction : dual)) {
            stack.insert(stack.end(), {{node.slots[1], positive}, {node.slots[0], positive}});
        } else {
            parts.push_back(positive ? of(term) : !of(term));
        }
    }
    return parts;
}

Bdd Encoding::possible(const Bdd& condition) const {
    return bdd_appex(condition, inputs_in_range_, bddop_and, inputs_);
}

Bdd Encoding::has_value(std::size_t cell, Value value) const {
    return spelling(slots_of(cell), value - relation_.terms[relation_.terms.variable(cell)].low);
}

Bdd Encoding::has_tag(std::uint32_t tag) const { return spelling(layout_.tag, tag); }

Bdd Encoding::one_of(const Bdd& set) const { return bdd_satoneset(set, point_variables_, bddfalse); }

std::pair<lts::State, std::uint32_t> Encoding::decode(const Bdd& point) const {
    std::vector<bool> is_set(layout_.is_input.size());
    for (int node = point.id(); node != bddtrue.id();) {
        const bool bit = bdd_low(node) == bddfalse.id();
        is_set[bdd_var(node) / 2] = bit;
        node = bit ? bdd_high(node) : bdd_low(node);
    }
    const auto number = [&](const std::vector<Slot>& slots) {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < slots.size(); ++i) {
            value |= std::uint64_t{is_set[slots[i]] ? 1U : 0U} << i;
        }
        return value;
    };
    lts::State state(relation_.cells());
    for (std::size_t cell = 0; cell < state.size(); ++cell) {
        state[cell] = number(slots_of(cell)) + relation_.terms[relation_.terms.variable(cell)].low;
    }
    return {std::move(state), number(layout_.tag)};
}

Bdd Encoding::advanced(const Bdd& set, Slot last) {
    const Slot stride = slots() / most_renamings + 1;
    const Slot end = std::min(slots(), (last / stride + 1) * stride);
    auto found = renamings_.find(end);
    if (found == renamings_.end()) {
        found = renamings_.emplace(end, new_renaming()).first;
        for (Slot slot = 0; slot < end; ++slot) {
            bdd_setpair(found->second.get(), after(slot), now(slot));
        }
    }
    return bdd_replace(set, found->second.get());
}

void Encoding::reorder() {
    for (Slot slot = std::exchange(has_blocks_, true) ? 0 : slots(); slot-- > 0;) {
        bdd_intaddvarblock(now(slot), after(slot), BDD_REORDER_FIXED);
    }
    confine_to(bddfalse);
    gates_.clear();
    cut_down_.clear();
    renamings_.clear();
    bdd_reorder(BDD_REORDER_SIFT);
}

}  // namespace lockstep::symbolic::bdd
