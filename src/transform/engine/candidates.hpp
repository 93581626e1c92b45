#pragma once

#include <span>
#include <vector>

#include "transform/engine/search.hpp"

namespace lockstep::transform {

/// The candidates of one rule.
class Candidates {
  public:
    Candidates(const Rule& rule, Index& index);
    Candidates(const Candidates&) = delete;
    Candidates& operator=(const Candidates&) = delete;

    Scene& scene() { return scene_; }
    Search& search() { return search_; }

    /// The input nodes that are no witnesses.
    std::span<const NodeId> keys() const { return keys_; }

    /// Visits those that the rule fires for, in order. The visitor may bind the nodes that the rule creates.
    void each_firing(absl::FunctionRef<void()> visit);

  private:
    std::vector<Constraint> prohibitions();
    void each_in_order(std::span<const NodeId> nodes, absl::FunctionRef<void()> visit);

    const Rule& rule_;
    Scene scene_;
    std::vector<Search> forbidden_;
    Search search_;
    NodeList keys_;
    NodeList outputs_;
};

}  // namespace lockstep::transform
