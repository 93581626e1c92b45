#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"
#include "base/text.hpp"
#include "logic/pair_index.hpp"
#include "logic/space.hpp"
#include "logic/temporal/condition.hpp"

namespace lockstep::logic::temporal {

/// The positions of a space's paths, each paired with the memory of a machine that has read the path so far.
/// Nodes are numbered breadth first. Node 0 stands before the first position.
struct Product {
    struct Node {
        lts::StateId state;
        std::uint32_t memory;
    };

    /// The target of an edge into a state that is not known.
    static constexpr lts::StateId beyond = UINT32_MAX;

    lts::Graph graph{{}, 1};  // with the space's labels, and `no_step`
    BigArray<Node> nodes;
    bool is_open = false;  // some edge leads beyond

    /// A shortest way from node 0 to the node.
    std::vector<lts::Edge> way_to(lts::StateId node) const;

    /// The path of the space that a path of the product goes along.
    Path project(const Path& path, const Space& space) const;
};

/// Builds the product, and stops early once it has a node whose memory is `goal`. The machine starts with memory 0,
/// and `read(memory, label, state)` is the span of the memories that it may have after reading a position.
/// From a memory that `matters` is false of, only the edges by which nodes are first reached are kept.
template <class Read, class Matters>
Product build_product(const Space& space, Budget& budget, const Read& read, const Matters& matters,
                      std::uint32_t goal = UINT32_MAX) {
    Product product;
    product.nodes.push_back({0, 0});
    PairIndex numbers(space.known);
    Ticker tick(budget, "applying the formula");
    std::vector<lts::Edge> edges;
    bool found = false;
    for (lts::StateId node = 0; node < product.nodes.size() && !found; ++node) {
        tick();
        const auto [state, memory] = product.nodes[node];
        const lts::Edge stay{no_step(space), state};
        const std::span<const lts::Edge> steps = space.graph.edges(state);
        const bool keeps_all = matters(memory);
        edges.clear();
        for (const lts::Edge step : node == 0 || steps.empty() ? std::span(&stay, 1) : steps) {
            if (step.target >= space.known) {
                product.is_open = true;
                edges.push_back({step.label, Product::beyond});
                continue;
            }
            for (const std::uint32_t next : read(memory, step.label, step.target)) {
                std::uint32_t& number = numbers(next, step.target);
                if (number == 0) {
                    if (product.nodes.size() == lts::max_graph_states) {
                        throw Stopped("at the " + counted(lts::max_graph_states, "position") + " that can be kept");
                    }
                    number = product.nodes.size();
                    product.nodes.push_back({step.target, next});
                    found = found || next == goal;
                } else if (!keeps_all) {
                    continue;
                }
                edges.push_back({step.label, number});
            }
        }
        std::ranges::copy(edges, product.graph.expand_next(edges.size()).begin());
    }
    product.graph.grow_to(product.nodes.size());
    return product;
}

}  // namespace lockstep::logic::temporal
