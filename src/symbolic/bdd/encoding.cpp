#include "symbolic/bdd/encoding.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "symbolic/bdd/order.hpp"

namespace lockstep::symbolic::bdd {
namespace {

/// A renaming has an entry for every variable, so steps share a few.
constexpr Slot most_renamings = 128;

Bdd spelling(const std::vector<Slot>& slots, std::uint64_t number) {
    std::vector<Bdd> bits(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        bits[i] = (number >> i & 1) != 0 ? bdd_ithvar(now(slots[i])) : bdd_nithvar(now(slots[i]));
    }
    return stacked(std::move(bits));
}

}  // namespace

Bdd Condition::within(const Bdd& set) const {
    Bdd inside = set;
    for (const Bdd& part : parts) {
        inside &= part;
    }
    return is_negated ? set ^ inside : inside;
}

bool Condition::meets(const Bdd& set) const {
    return is_negated ? std::ranges::any_of(parts, [&](const Bdd& part) { return intersects(set, !part); })
                      : !is_empty(within(set));
}

Encoding::Layout::Layout(const Relation& relation) : slots(relation.terms.variables()) {
    const auto take = [&](bool for_input) {
        is_input.push_back(for_input);
        return static_cast<Slot>(is_input.size() - 1);
    };
    tag.resize(std::bit_width(relation.signature.labels.size()));
    std::generate(tag.rbegin(), tag.rend(), [&] { return take(false); });
    block_ends.push_back(static_cast<Slot>(is_input.size()));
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
        block_ends.push_back(static_cast<Slot>(is_input.size()));
    }
    for (std::size_t cell = 0; cell < relation.cells(); ++cell) {
        state.insert(state.end(), slots[cell].begin(), slots[cell].end());
    }
    std::ranges::sort(state);
}

Encoding::Encoding(Relation& relation, Budget& budget)
    : relation_(relation),
      budget_(budget),
      layout_(relation),
      package_(static_cast<Slot>(layout_.is_input.size()), budget),
      bits_(relation.terms) {
    for (std::size_t variable = 0; variable < layout_.slots.size(); ++variable) {
        const Bits::Word word = bits_.of(variable);
        slot_of_bit_.resize(bits_.gates.variables());
        for (std::size_t i = 0; i < word.size(); ++i) {
            slot_of_bit_[bits_.gates[word[i]].value] = slots_of(variable)[i];
        }
    }
    std::vector<int> inputs;
    std::vector<int> others;
    for (Slot slot = 0; std::cmp_less(slot, layout_.is_input.size()); ++slot) {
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

Bdd Encoding::gate(Term root) {
    gates_.resize(bits_.gates.size());
    const auto translate = [&](const Terms::Node& node) {
        const auto operand = [&](std::size_t i) { return *gates_[node.slots[i]]; };
        switch (node.op) {
            case Op::constant:
                return node.value != 0 ? bddtrue : bddfalse;
            case Op::variable:
                return bdd_ithvar(now(slot_of_bit_[node.value]));
            case Op::negation:
                return !operand(0);
            case Op::conjunction:
                return operand(0) & operand(1);
            case Op::disjunction:
                return operand(0) | operand(1);
            case Op::equal:
                return bdd_biimp(operand(0), operand(1));
            default:
                return bdd_ite(operand(0), operand(1), operand(2));
        }
    };
    bits_.gates.visit(
        root, [&](Term part) { return gates_[part].has_value(); },
        [&](Term part) { gates_[part] = translate(bits_.gates[part]); });
    return *gates_[root];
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

Condition Encoding::condition(Term term) {
    const Terms::Node node = relation_.terms[term];
    if (node.op == Op::negation) {
        return !condition(node.slots[0]);
    }
    const bool is_negated = node.op == Op::disjunction;
    return {clustered(parts_of(is_negated ? relation_.terms.negated(term) : term, Op::conjunction), bddop_and),
            is_negated};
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
    const auto slots = static_cast<Slot>(layout_.is_input.size());
    const Slot stride = slots / most_renamings + 1;
    const Slot end = std::min(slots, (last / stride + 1) * stride);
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
    if (!std::exchange(has_blocks_, true)) {
        for (Slot begin = 0; const Slot end : layout_.block_ends) {
            if (end > begin) {
                bdd_intaddvarblock(now(std::exchange(begin, end)), after(end - 1), BDD_REORDER_FIXED);
            }
        }
    }
    gates_.clear();
    renamings_.clear();
    bdd_reorder(BDD_REORDER_SIFT);
}

}  // namespace lockstep::symbolic::bdd
