#pragma once

#include <vector>

#include "symbolic/bdd/search.hpp"

namespace lockstep::symbolic::bdd {

/// A cycle that passes through the request must pass through the response.
struct Obligation {
    Region request;
    Region response;
};

/// The cycles that meet all obligations, by the fixed point of Kesten, Pnueli and Raviv.
class FairCycles {
  public:
    /// Only what is `allowed` counts. The graph must outlive this.
    FairCycles(const Graph& graph, Region allowed, std::vector<Obligation> obligations, Encoding& encoding);

    /// All that is on a fair cycle, and some of what leads to one. A fair path starts anywhere in it and stays there.
    const Region& hull() const { return hull_; }

    /// A short way through `within` to a short fair cycle, and round it. Some path from the start must reach the hull.
    Walk lasso_from(const Region& start, const Region& within) const;

  private:
    bool close(Walk& cycle) const;
    Point further_on(const Point& point, std::size_t distance) const;

    const Graph& graph_;
    Region hull_;
    std::vector<Obligation> obligations_;
    Encoding& encoding_;
};

}  // namespace lockstep::symbolic::bdd
