#include "testing/learn/observation_tree.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::testing::learn {

Node ObservationTree::add(Node parent, Input input, Reply reply) {
    const Node node = size();
    children_.resize((std::size_t{node} + 1) * inputs_, none);
    entries_.push_back({parent, input, reply, entries_[parent].depth + 1});
    children_[std::size_t{parent} * inputs_ + input] = node;
    for (Node above = node; above != none; above = entries_[above].parent) {
        entries_[above].newest = node;
    }
    return node;
}

std::vector<Node> ObservationTree::path(Node node) const {
    std::vector<Node> nodes(depth(node));
    for (; node != root; node = parent(node)) {
        nodes[depth(node) - 1] = node;
    }
    return nodes;
}

Word ObservationTree::word(Node node) const {
    Word inputs(depth(node));
    std::ranges::transform(path(node), inputs.begin(), [this](Node step) { return input(step); });
    return inputs;
}

std::optional<Word> ObservationTree::witness(Node left, Node right, Node since) const {
    std::vector<std::pair<Node, Node>> pairs;
    const auto visit = [&](Node a, Node b) {
        if (has_grown(a, since) || has_grown(b, since)) {
            pairs.emplace_back(a, b);
        }
    };
    visit(left, right);
    for (std::size_t done = 0; done < pairs.size();) {
        const auto [from_left, from_right] = pairs[done++];
        for (Input input = 0; input < inputs_; ++input) {
            const Node a = child(from_left, input);
            const Node b = child(from_right, input);
            if (a == none || b == none) {
                continue;
            }
            if (reply(a) != reply(b)) {
                const Word whole = word(a);
                return Word(whole.begin() + depth(left), whole.end());
            }
            visit(a, b);
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::testing::learn
