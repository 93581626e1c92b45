#pragma once

#include <cstddef>
#include <vector>

#include "logic/temporal/formula.hpp"
#include "symbolic/bdd/cycles.hpp"
#include "symbolic/bdd/space.hpp"

namespace lockstep::symbolic::bdd {

/// The positions of the paths through a complete space, for one claim. A position is a state whose tag is the class of
/// the label that led to it, among those that the claim can tell apart. A path that ends stays in its last state.
class Positions {
  public:
    Positions(const logic::temporal::Claim& claim, Space& space);

    const Bdd& all() const { return all_; }
    const Bdd& first() const { return first_; }

    /// For a formula without temporal operators.
    Bdd satisfying(const logic::temporal::Formula& condition);

    /// The arcs from a position to the next: a step, and staying at an end.
    std::vector<Arc> arcs(std::size_t from, const std::vector<Arc::Target>& targets) const;

    /// The claim's fairness, in a graph whose places all hold positions.
    std::vector<Obligation> obligations(std::size_t places);

    Trail trail_of(const Walk& walk) const;

  private:
    Bdd atom(const logic::temporal::Formula& formula);

    const logic::temporal::Claim& claim_;
    Space& space_;
    std::vector<std::uint32_t> classes_;  // of each label, and then of having none
    const Moves* stepping_ = nullptr;
    std::optional<Moves> staying_;
    Bdd first_;
    Bdd all_;
};

}  // namespace lockstep::symbolic::bdd
