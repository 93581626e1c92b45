#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"

namespace lockstep::lts {

/// Finds strongly connected components, by Pearce's variant of Tarjan's algorithm and without recursion.
/// One finder serves many searches in parts of a graph, each in time that follows the part.
class ComponentFinder {
  public:
    using Node = std::uint32_t;
    static constexpr Node none = UINT32_MAX;

    ComponentFinder(std::size_t nodes, Budget& budget) : rank_(nodes), tick_(budget, "looking for cycles") {}

    /// `edges(node)` is a span of `Edge`s, and `follow(edge)` is its target, which is one of `nodes`, or else `none`.
    /// `found(members)` is called for each component, after those that it leads to.
    template <class Nodes, class Edges, class Follow, class Found>
    void find(const Nodes& nodes, const Edges& edges, const Follow& follow, const Found& found) {
        struct Frame {
            Node node;
            Node rank;  // on arrival
            std::size_t next;
        };
        for (const Node node : nodes) {
            rank_[node] = 0;
        }
        std::vector<Frame> path;
        std::vector<Node> waiting;
        Node arrivals = 0;
        const auto enter = [&](Node node) {
            tick_();
            path.push_back({node, rank_[node] = ++arrivals, 0});
        };
        for (const Node root : nodes) {
            if (rank_[root] == 0) {
                enter(root);
            }
            while (!path.empty()) {
                const auto [node, rank, next] = path.back();
                const auto out = edges(node);
                Node low = rank_[node];
                Node unseen = none;
                std::size_t i = next;
                for (; i < out.size() && unseen == none; ++i) {
                    if (const Node target = follow(out[i]); target != none) {
                        rank_[target] == 0 ? unseen = target : low = std::min(low, rank_[target]);
                    }
                }
                rank_[node] = low;
                if (unseen != none) {
                    path.back().next = i - 1;  // the edge is looked at again, for what its target has found
                    enter(unseen);
                    continue;
                }
                path.pop_back();
                waiting.push_back(node);
                if (low == rank) {
                    std::size_t first = waiting.size();
                    for (; first > 0 && rank_[waiting[first - 1]] >= rank; --first) {
                        rank_[waiting[first - 1]] = none;
                    }
                    found(std::span<const Node>(waiting).subspan(first));
                    waiting.resize(first);
                }
            }
        }
    }

  private:
    BigArray<Node> rank_;  // zero before arrival, `none` once in a component, and between them the lowest rank reached
    Ticker tick_;
};

}  // namespace lockstep::lts
