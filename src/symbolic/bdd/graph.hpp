#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "symbolic/bdd/steps.hpp"

namespace lockstep::symbolic::bdd {

/// A set of states for each place of a graph.
class Region {
  public:
    explicit Region(std::size_t places, const Bdd& states = bddfalse) : sets_(places, states) {}

    std::size_t places() const { return sets_.size(); }
    Bdd& operator[](std::size_t place) { return sets_[place]; }
    const Bdd& operator[](std::size_t place) const { return sets_[place]; }

    bool is_empty() const;
    bool meets(const Region& other) const;
    bool operator==(const Region& other) const;
    Region operator&(const Region& other) const;
    Region operator|(const Region& other) const;
    Region operator-(const Region& other) const;

  private:
    std::vector<Bdd> sets_;
};

/// A way out of a place.
struct Arc {
    struct Target {
        std::size_t place;
        Bdd condition = bddtrue;  // on the state that arrives
    };

    std::size_t from = 0;
    std::vector<Target> targets;
    const Moves* moves = nullptr;   // null if the state stays as it is
    bool is_step = false;           // of the model; other arcs add nothing to the length of a path
    Bdd condition = bddtrue;        // on the state that leaves
    const Flags* labels = nullptr;  // of the moves, unless they have any
};

/// The product of a state space with something small, such as an automaton or a formula, whose parts are its places.
struct Graph {
    std::size_t places = 1;
    std::vector<Arc> arcs;

    /// By the arcs that are steps, or by the others.
    Region successors(const Region& region, bool by_steps) const;
    Region predecessors(const Region& region) const;

    /// The goal, and all that has a path to it through `within`.
    Region leading_to(Region goal, const Region& within, Budget& budget) const;
};

}  // namespace lockstep::symbolic::bdd
