#include "equivalence/refine.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/random.hpp"

namespace lockstep::equivalence {
namespace {

/// Mostly short edges, so that differences travel slowly. Each `tau` leads to a lower state.
Graph random_graph(Random& random) {
    const std::size_t states = random.between(1, random.percent(5) ? 600 : 40);
    const std::size_t labels = random.between(2, 4);
    const std::size_t reach = random.percent(70) ? 3 : states;
    Graph graph({}, states);
    std::vector<Edge> edges;
    for (StateId state = 0; state < states; ++state) {
        for (std::size_t count = random.percent(2) ? random.below(states) : random.between(0, 3); count > 0; --count) {
            const LabelId label = random.below(labels);
            const std::size_t back = random.between(1, count > 3 ? states : reach);
            if (label != tau || back <= state) {
                edges.push_back({label, static_cast<StateId>((state + 3 * states - back) % states)});
            }
        }
        add_state(graph, edges);
    }
    return graph;
}

/// The blocks numbered as they first appear.
template <class Key>
std::vector<StateId> numbered(const std::vector<Key>& keys) {
    std::map<Key, StateId> numbers;
    std::vector<StateId> blocks(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        blocks[i] = numbers.try_emplace(keys[i], numbers.size()).first->second;
    }
    return blocks;
}

/// Splits by whole signatures until nothing changes.
std::vector<StateId> naive_classes(const Graph& graph, bool branching) {
    for (std::vector<StateId> block(graph.states());;) {
        std::vector<std::pair<StateId, std::set<Edge>>> signatures(block.size());
        for (StateId state = 0; state < block.size(); ++state) {
            auto& [own, steps] = signatures[state];
            own = block[state];
            for (const Edge edge : graph.edges(state)) {
                if (branching && edge.label == tau && block[edge.target] == own) {
                    steps.insert(signatures[edge.target].second.begin(), signatures[edge.target].second.end());
                } else {
                    steps.insert({edge.label, block[edge.target]});
                }
            }
        }
        if (numbered(signatures) == block) {
            return block;
        }
        block = numbered(signatures);
    }
}

TEST(Refine, EachMethodFindsTheCoarsestBisimulation) {
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Graph graph = random_graph(random);
        const bool branching = seed % 3 != 0;
        const std::vector<StateId> wanted = naive_classes(graph, branching);
        Budget budget;

        Partition by_changes{std::vector<StateId>(graph.states()), 1};
        Partition by_rounds = by_changes;
        refine_by_changes(graph, branching, by_changes, budget);
        ASSERT_EQ(numbered(by_changes.block), wanted);
        ASSERT_EQ(by_changes.count, std::ranges::max(wanted) + 1);
        while (!refine_in_rounds(graph, branching, by_rounds, budget)) {
        }
        ASSERT_EQ(numbered(by_rounds.block), wanted);
    }
}

}  // namespace
}  // namespace lockstep::equivalence
