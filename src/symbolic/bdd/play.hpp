#pragma once

#include <optional>
#include <vector>

#include "symbolic/bdd/search.hpp"
#include "symbolic/bdd/valuation.hpp"

namespace lockstep::symbolic::bdd {

/// The plays that show why equations hold or fail in a state. In them the loser has no choice but to lose at once.
class ForcedPlays {
  public:
    /// `start` is one state, and `holds` what the valuation says of the root there.
    ForcedPlays(Equations& equations, const Domain& domain, Valuation& valuation, Equations::Id root, const Bdd& start,
                bool holds, Encoding& encoding);

    /// As `logic::winning_play`: the shortest play to where the loser is beaten; or else one that ends in a loop; or
    /// else the way to the loser's nearest choice. It points into this object.
    Walk play;
    bool branches = false;

    Equations::Id last_node() const { return nodes_[play.points.back().place]; }

  private:
    void add_place(std::size_t place);
    void add_losers_junction(std::size_t place);
    Bdd settled(Equations::Id id);
    std::optional<Walk> winning_loop(const Region& start);

    Equations& equations_;
    const Domain& domain_;
    Valuation& valuation_;
    bool holds_;
    Encoding& encoding_;
    std::vector<Equations::Id> nodes_;
    absl::flat_hash_map<Equations::Id, std::size_t> places_;
    absl::flat_hash_map<Equations::Id, Bdd> settled_;
    Graph graph_;
    Region won_;
    Region beaten_;
    Region choices_;
};

}  // namespace lockstep::symbolic::bdd
