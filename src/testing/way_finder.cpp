#include "testing/way_finder.hpp"

#include <queue>
#include <utility>

namespace lockstep::testing {

Way WayFinder::Tree::by(std::size_t node, Edge last) const {
    Way way{last};
    for (; node != 0; node = nodes[node].parent) {
        way.push_back(nodes[node].move);
    }
    std::ranges::reverse(way);
    return way;
}

WayFinder::Tree WayFinder::search(Belief from, const Query& query) {
    ++searches_;
    Tree tree;
    using Entry = std::pair<std::size_t, std::size_t>;  // distance and node
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
    const auto meet = [&](std::size_t parent, Edge move) {
        seen_in_.grow(std::size_t{move.target} + 1);
        if (std::exchange(seen_in_[move.target], searches_) != searches_) {
            if (query.distance) {
                nearest.emplace(query.distance(move.target), tree.nodes.size());
            }
            tree.nodes.push_back({parent, move});
        }
    };
    meet(0, {delta, from});
    for (std::size_t done = 0; done < tree.nodes.size(); ++done) {
        checkpoint();
        if (tree.nodes.size() > query.most_beliefs) {
            return tree;
        }
        std::size_t node = done;
        if (query.distance) {
            node = nearest.top().second;
            nearest.pop();
        }
        const Belief belief = tree.nodes[node].move.target;
        for (const Edge move : specification_.moves(belief)) {
            if (query.usable && !query.usable(belief, move)) {
                continue;
            }
            if (query.wanted && query.wanted(belief, move)) {
                tree.found = tree.by(node, move);
                return tree;
            }
            meet(node, move);
        }
    }
    tree.is_whole = true;
    return tree;
}

}  // namespace lockstep::testing
