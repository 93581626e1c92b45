#include "testing/learn/basis.hpp"

#include <algorithm>

namespace lockstep::testing::learn {

void Basis::add_state(Node node) {
    const State added = nodes_.size();
    nodes_.push_back(node);
    const auto consider = [&](Edge& edge, State state) {
        const Node target = node_of(edge.transition);
        if (target == ObservationTree::none || !tree_.witness(target, nodes_[state])) {
            edge.candidates.push_back(state);
        }
    };
    for (Edge& edge : edges_) {
        if (node_of(edge.transition) == node) {
            edge.is_in_basis = true;
            edge.candidates = {added};
        } else if (!edge.is_in_basis) {
            consider(edge, added);
        }
    }
    for (Input input = 0; input < tree_.inputs(); ++input) {
        edges_.push_back({{added, input}});
        for (State state = 0; state <= added; ++state) {
            consider(edges_.back(), state);
        }
    }
}

void Basis::drop_candidates() {
    std::vector<State> grown;
    for (State state = 0; state < nodes_.size(); ++state) {
        if (tree_.has_grown(nodes_[state], updated_)) {
            grown.push_back(state);
        }
    }
    for (Edge& edge : edges_) {
        const Node node = node_of(edge.transition);
        if (node == ObservationTree::none || edge.is_in_basis) {
            continue;
        }
        const auto is_apart = [&](State state) { return tree_.witness(node, nodes_[state], updated_).has_value(); };
        const auto is_lost = [&](State state) {
            return std::ranges::binary_search(edge.candidates, state) && is_apart(state);
        };
        if (edge.candidates.size() <= grown.size() || tree_.has_grown(node, updated_) ||
            std::ranges::any_of(grown, is_lost)) {
            std::erase_if(edge.candidates, is_apart);
        }
    }
    updated_ = tree_.size();
}

void Basis::update() {
    drop_candidates();
    while (true) {
        Node nearest = ObservationTree::none;
        for (const Edge& edge : edges_) {
            const Node node = node_of(edge.transition);
            if (edge.candidates.empty() &&
                (nearest == ObservationTree::none || tree_.depth(node) < tree_.depth(nearest))) {
                nearest = node;
            }
        }
        if (nearest == ObservationTree::none) {
            return;
        }
        add_state(nearest);
    }
}

}  // namespace lockstep::testing::learn
