#pragma once

#include <vector>

#include "testing/learn/hypothesis.hpp"

namespace lockstep::testing::learn {

/// What the tree proves. The *basis* is the nodes known to be different states. A transition out of it leads to a node
/// of the *frontier*, whose *candidates* are the states that it is not apart from. With none left, it joins the basis.
class Basis {
  public:
    explicit Basis(const ObservationTree& tree) : tree_(tree) { add_state(ObservationTree::root); }

    const std::vector<Node>& nodes() const { return nodes_; }

    /// The node after the transition, or `none` if it was never taken from the node of its source.
    Node node_of(Transition transition) const { return tree_.child(nodes_[transition.source], transition.input); }

    /// In ascending order, and as of the last update.
    const std::vector<State>& candidates(Transition transition) const {
        return edges_[transition.source * tree_.inputs() + transition.input].candidates;
    }

    /// Drops the candidates that new observations rule out, and adds the states that this reveals, nearest first.
    void update();

  private:
    struct Edge {
        Transition transition;
        std::vector<State> candidates;
        bool is_in_basis = false;
    };

    void add_state(Node node);
    void drop_candidates();

    const ObservationTree& tree_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;  // by source, then input
    Node updated_ = 0;         // the size of the tree that the candidates reflect
};

}  // namespace lockstep::testing::learn
