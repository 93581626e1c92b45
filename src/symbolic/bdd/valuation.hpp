#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <functional>
#include <vector>

#include "logic/game/equations.hpp"
#include "symbolic/bdd/graph.hpp"

namespace lockstep::symbolic::bdd {

using logic::Equations;

/// What equations are about.
struct Domain {
    Bdd all;
    absl::flat_hash_map<Equations::Id, Bdd> atoms;

    /// The arcs for a modality over these labels.
    std::function<std::vector<Arc>(const Flags& labels, std::size_t from, std::size_t to)> arcs;

    /// Those of the states that have just one way to go by these labels.
    std::function<Bdd(const Bdd& states, const Flags& labels)> forced;
};

/// Where the nodes of equations hold.
class Valuation {
  public:
    using Id = Equations::Id;

    /// `unknown` is the value that is taken for `Equations::unknown`.
    Valuation(Equations& equations, const Domain& domain, bool unknown, Budget& budget)
        : equations_(equations), domain_(domain), unknown_(unknown), budget_(budget) {}

    Bdd holding(Id id);

    /// The node and all that it depends on.
    std::vector<Id> nodes_from(Id root);

    /// The states that can go to `states` by the modality's labels.
    Bdd before(const Bdd& states, const Equations::Node& modality) const;

  private:
    void solve(const std::vector<Id>& nodes);
    void solve_cycle(const std::vector<Id>& nodes);
    bool solve_by_search(const std::vector<Id>& nodes, bool is_greatest);
    Bdd evaluated(Id id) const;

    Equations& equations_;
    const Domain& domain_;
    bool unknown_;
    Budget& budget_;
    absl::flat_hash_map<Id, Bdd> values_;
};

/// The number of each node in the list.
absl::flat_hash_map<Equations::Id, std::size_t> places_of(const std::vector<Equations::Id>& nodes);

}  // namespace lockstep::symbolic::bdd
