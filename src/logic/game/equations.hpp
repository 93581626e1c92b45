#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "logic/space.hpp"

namespace lockstep::logic {

/// A formula of the mu-calculus without data or negation, as a graph of nodes. CTL and `.mcf` formulas both become one.
class Equations {
  public:
    using Id = std::uint32_t;

    /// The constants. What `unknown` stands for may be true or false, and not the same everywhere.
    static constexpr Id truth = 0;
    static constexpr Id falsity = 1;
    static constexpr Id unknown = 2;

    /// A universal junction is a conjunction, and a universal modality is a box.
    enum class Kind : std::uint8_t { constant, atom, junction, modality, fixpoint };

    struct Node {
        Kind kind = Kind::constant;
        bool universal = false;

        /// Of a fixed point: even for a greatest, odd for a least, and no lower than that of any inside it.
        /// Zero for all other nodes, and for one that is only a name and does not recur.
        std::uint32_t priority = 0;
        const Flags* set = nullptr;  // the states of an atom, or the labels of a modality
        std::vector<Id> parts;
    };

    Equations() : nodes_(3) {}

    static Id constant(bool value) { return value ? truth : falsity; }

    /// Keeps a set for as long as the equations live.
    const Flags* keep(Flags set) { return &sets_.emplace_back(std::move(set)); }

    Id atom(Flags states) { return add({.kind = Kind::atom, .set = keep(std::move(states))}); }
    Id junction(bool universal, const std::vector<Id>& parts);
    Id all(const std::vector<Id>& parts) { return junction(true, parts); }
    Id any(const std::vector<Id>& parts) { return junction(false, parts); }
    Id modality(bool universal, const Flags* labels, Id body);

    /// Its body comes from `define`, or else from `definer` when it is first needed.
    Id fixpoint(std::uint32_t priority) { return add({.kind = Kind::fixpoint, .priority = priority}); }
    void define(Id fixpoint, Id body) { nodes_[fixpoint].parts = {body}; }
    Id body(Id fixpoint);

    std::function<Id(Id)> definer;

    const Node& operator[](Id id) const { return nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }

  private:
    Id add(Node node);

    std::deque<Node> nodes_;
    std::deque<Flags> sets_;
};

}  // namespace lockstep::logic
