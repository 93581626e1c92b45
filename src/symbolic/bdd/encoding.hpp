#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "lts/system.hpp"
#include "symbolic/bdd/package.hpp"
#include "symbolic/bits.hpp"
#include "symbolic/relation.hpp"

namespace lockstep::symbolic::bdd {

/// A conjunction or its negation, kept in parts, since the whole can be far larger than its share of a set.
struct Condition {
    std::vector<Bdd> parts;
    bool is_negated = false;

    Condition operator!() const { return {parts, !is_negated}; }
    Bdd within(const Bdd& set) const;
    bool meets(const Bdd& set) const;
};

/// The slots of a relation's variables, and its terms as diagrams. Beside the cells, a state can have a tag, which
/// tells something of the label that led to it.
class Encoding {
  public:
    Encoding(Relation& relation, Budget& budget);

    Relation& relation() { return relation_; }
    Budget& budget() const { return budget_; }

    /// With the least significant first.
    const std::vector<Slot>& slots_of(std::size_t variable) const { return layout_.slots[variable]; }
    const std::vector<Slot>& tag_slots() const { return layout_.tag; }
    const std::vector<Slot>& state_slots() const { return layout_.state; }
    bool is_input(int variable) const { return layout_.is_input[variable / 2]; }

    /// Of a Boolean term.
    Bdd of(Term condition) { return gate(bits_.gate(condition)); }
    std::vector<Bdd> of(const Update& update);
    Bdd in_range(std::size_t variable) { return gate(bits_.in_range(variable)); }

    /// The operands of the `Op::conjunction` or `Op::disjunction` that the term is, or else the term alone.
    std::vector<Bdd> parts_of(Term condition, Op junction);

    /// For a term without inputs.
    Condition condition(Term term);

    /// The states in which the condition holds with some inputs.
    Bdd possible(const Bdd& condition) const;

    Bdd has_value(std::size_t cell, Value value) const;
    Bdd has_tag(std::uint32_t tag) const;

    /// One state of a set that is not empty, with its tag, as a set; and what that consists of.
    Bdd one_of(const Bdd& set) const;
    std::pair<lts::State, std::uint32_t> decode(const Bdd& point) const;

    /// Takes the values after a step for the present ones. No slot past `last` may have such a value.
    Bdd advanced(const Bdd& set, Slot last);

    /// Looks for a better order, by sifting.
    void reorder();

  private:
    struct Layout {
        explicit Layout(const Relation& relation);

        std::vector<std::vector<Slot>> slots;
        std::vector<Slot> tag;
        std::vector<Slot> state;
        std::vector<bool> is_input;
        std::vector<Slot> block_ends;  // a block moves as one when the order changes
    };

    Bdd gate(Term root);

    Relation& relation_;
    Budget& budget_;
    Layout layout_;
    Package package_;
    Bits bits_;
    std::vector<Slot> slot_of_bit_;
    std::vector<std::optional<Bdd>> gates_;
    Bdd inputs_;
    Bdd inputs_in_range_;
    Bdd point_variables_;
    std::map<Slot, Renaming> renamings_;
    bool has_blocks_ = false;
};

}  // namespace lockstep::symbolic::bdd
