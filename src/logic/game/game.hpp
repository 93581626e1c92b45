#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "logic/game/equations.hpp"
#include "logic/game/parity.hpp"
#include "logic/pair_index.hpp"
#include "lts/graph.hpp"

namespace lockstep::logic {

/// The game in which one player tries to verify a formula in a state and the other to refute it. A vertex is a node
/// and a state, and only those that a play can reach are built. The first three stand for the constants.
class Game {
  public:
    /// Nothing is assumed of the states from `known` on.
    Game(Equations& equations, const lts::Graph& graph, lts::StateId known, Budget& budget);

    /// The vertex of a node in a state, built with all that it leads to.
    Vertex add(Equations::Id node, lts::StateId state);

    /// Solves the game with everything unknown taken as `unknown_holds`.
    Solution solve(bool unknown_holds);

    bool has_unknowns() const { return has_unknowns_; }
    const Arena& arena() const { return arena_; }
    Equations::Id node_of(Vertex v) const { return places_[v].node; }
    lts::StateId state_of(Vertex v) const { return places_[v].state; }

    /// The transitions that the moves from one vertex to another stand for, or with no `to` all its moves.
    std::vector<lts::Edge> steps(Vertex from, std::optional<Vertex> to);

  private:
    struct Place {
        Equations::Id node;
        lts::StateId state;
    };

    /// A way to move: to `node` in the same state, or with `labels` after each step that has one of them.
    struct Arm {
        const Flags* labels;
        Equations::Id node;
        const Equations::Node* detail;
    };

    /// A node with all that belongs to the same player folded in.
    struct Shape {
        bool universal = true;
        std::uint16_t priority = 0;
        std::vector<Arm> arms;  // those without a step first
    };

    const Shape& shape_of(Equations::Id node);
    void fold(Equations::Id node, Shape& shape) const;
    Equations::Id reduced_here(const Arm& arm, lts::StateId state) const;
    Equations::Id reduced(const Arm& arm, lts::StateId state) const;
    Vertex vertex_of(Place place);
    void expand(Place place);
    Blocks blocks();

    Equations& equations_;
    const lts::Graph& graph_;
    lts::StateId known_;
    Budget& budget_;
    Ticker tick_;
    Arena arena_;
    BigArray<Place> places_;
    PairIndex vertices_;
    std::vector<std::optional<Shape>> shapes_;
    std::vector<std::pair<Place, bool>> candidates_;
    bool has_unknowns_ = false;
};

}  // namespace lockstep::logic
