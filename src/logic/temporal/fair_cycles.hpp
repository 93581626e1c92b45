#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/budget.hpp"
#include "logic/space.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/temporal/product.hpp"

namespace lockstep::logic::temporal {

/// A cycle of the product that has an edge with the request must have one with the response.
struct Obligation {
    std::function<bool(lts::Edge)> request;  // if empty, every edge has it
    std::function<bool(lts::Edge)> response;
};

std::vector<Obligation> obligations_of(const std::vector<Fairness>& fairness, const Product& product,
                                       const Space& space);

/// The cycles that meet all obligations, found as for a Streett automaton: a component that has a request without its
/// response loses the edges with that request, and is cut into components again.
class FairCycles {
  public:
    /// Only the `allowed` nodes count. The product and the obligations must outlive this.
    FairCycles(const Product& product, const std::vector<Obligation>& obligations, const Flags& allowed,
               Budget& budget);

    bool passes_through(lts::StateId node) const { return region_[node] != 0; }

    /// A short fair cycle from a node that one passes through.
    std::vector<lts::Edge> cycle_from(lts::StateId node) const;

  private:
    bool is_usable(lts::Edge edge, std::uint32_t region) const;
    bool is_banned(lts::Edge edge, std::uint32_t region) const;
    void judge(std::vector<lts::StateId> members, std::uint32_t outer);
    void extend(std::vector<lts::Edge>& way, lts::StateId from, const std::function<bool(lts::Edge)>& wanted) const;

    const Product& product_;
    const std::vector<Obligation>& obligations_;
    Budget& budget_;
    BigArray<std::uint32_t> region_;                // of each node; zero once it is known to be on no fair cycle
    std::vector<std::vector<std::size_t>> banned_;  // for each region, the obligations whose requests it avoids
    std::vector<std::vector<lts::StateId>> undecided_;
};

}  // namespace lockstep::logic::temporal
