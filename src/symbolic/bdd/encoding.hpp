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

/// The slots of a relation's variables, and its terms as diagrams. Beside the cells, a state can have a tag, which
/// tells something of the label that led to it.
class Encoding {
  public:
    /// A gate counts as large past `largest_gate` nodes, or else past a number that suits the relation.
    Encoding(Relation& relation, Budget& budget, std::optional<std::size_t> largest_gate = {});

    Relation& relation() { return relation_; }
    Budget& budget() const { return budget_; }

    Slot slots() const { return static_cast<Slot>(layout_.is_input.size()); }

    /// With the least significant first.
    const std::vector<Slot>& slots_of(std::size_t variable) const { return layout_.slots[variable]; }
    const std::vector<Slot>& tag_slots() const { return layout_.tag; }
    const std::vector<Slot>& state_slots() const { return layout_.state; }
    bool is_input(int variable) const { return layout_.is_input[variable / 2]; }

    /// A term can be far larger on states that never occur than on those that do. So from now on, a large one is cut
    /// down to a diagram that is right for these states only.
    void confine_to(const Bdd& states);
    const Bdd& confines() const { return confines_; }

    /// How often a diagram has been handed out that was cut down.
    std::size_t cuts() const { return cuts_; }

    /// Of a Boolean term.
    Bdd of(Term condition) { return gate(bits_.gate(condition)); }
    std::vector<Bdd> of(const Update& update);
    Bdd in_range(std::size_t variable) { return gate(bits_.in_range(variable)); }

    /// The operands of the `Op::conjunction` or `Op::disjunction` that the term is, or else the term alone.
    std::vector<Bdd> parts_of(Term condition, Op junction);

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
    };

    struct Gate {
        std::optional<Bdd> value;
        bool is_cut = false;  // it is large, or depends on one that is
    };

    Bdd gate(Term root);
    void translate(Term gate);

    Relation& relation_;
    Budget& budget_;
    Layout layout_;
    Package package_;
    Bits bits_;
    std::size_t largest_gate_;
    std::vector<Slot> slot_of_bit_;
    std::vector<Gate> gates_;
    Bdd confines_ = bddtrue;
    std::vector<Term> cut_down_;
    std::size_t cuts_ = 0;
    Bdd inputs_;
    Bdd inputs_in_range_;
    Bdd point_variables_;
    std::map<Slot, Renaming> renamings_;
    bool has_blocks_ = false;  // which keep the two variables of a slot together
};

/// Something that is built from terms, and built again when it depends on confines that have changed.
template <class Value>
class Confined {
  public:
    template <class Build>
    const Value& get(const Encoding& encoding, const Build& build) {
        if (!value_ || (confines_ && !same(*confines_, encoding.confines()))) {
            const std::size_t cuts = encoding.cuts();
            value_.emplace(build());
            confines_ = encoding.cuts() == cuts ? std::nullopt : std::optional(encoding.confines());
        }
        return *value_;
    }

  private:
    std::optional<Value> value_;
    std::optional<Bdd> confines_;
};

}  // namespace lockstep::symbolic::bdd
