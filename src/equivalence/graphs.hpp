#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "equivalence/labels.hpp"
#include "lts/graph.hpp"

namespace lockstep::equivalence {

using lts::Edge;
using lts::Graph;
using lts::StateId;

/// A graph with initial states, of which there are mostly one or two.
struct Rooted {
    Graph graph;
    std::vector<StateId> roots;
};

/// Each state's block, from 0 to `count` - 1.
struct Partition {
    std::vector<StateId> block;
    StateId count = 0;
};

/// A label outside the alphabet. A loop with it stands for a cycle of internal steps.
inline LabelId divergence_label(const Graph& graph) { return graph.labels().size(); }

inline std::span<const Edge> internal_edges(std::span<const Edge> edges) {
    return {edges.begin(), std::ranges::find_if(edges, [](Edge edge) { return edge.label != tau; })};
}

inline std::span<const Edge> edges_with(std::span<const Edge> edges, LabelId label) {
    return std::ranges::equal_range(edges, label, {}, &Edge::label);
}

/// An edge's label with the block of its target, as one number that sorts by label.
constexpr std::uint64_t pair_of(LabelId label, StateId block) { return std::uint64_t{label} << 32 | block; }

/// A sort that is fast on a few items that are nearly in order.
template <class T>
void sort_few(std::span<T> items) {
    if (items.size() > 32) {
        std::sort(items.begin(), items.end());
        return;
    }
    for (std::size_t next = 1; next < items.size(); ++next) {
        T item = std::move(items[next]);
        std::size_t at = next;
        for (; at > 0 && item < items[at - 1]; --at) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

/// Sorts the items from `first` on and drops repeats.
template <class T>
void sort_uniquely(std::vector<T>& items, std::size_t first = 0) {
    sort_few(std::span(items).subspan(first));
    items.erase(std::unique(items.begin() + first, items.end()), items.end());
}

/// Expands the graph's next state with the distinct ones of these edges.
void add_state(Graph& graph, std::vector<Edge>& edges);

/// Adds the expanded states of `part` from `first` on, with new labels, and with `offset` added to each target.
void append(Graph& graph, const Graph& part, StateId first, std::span<const LabelId> new_label, StateId offset,
            Budget& budget);

/// Gives the graph another alphabet, in place.
Graph with_labels(Graph graph, lts::Alphabet alphabet, std::span<const LabelId> new_label, Budget& budget);

/// With a `tau` loop for each loop that stands for divergence.
Graph with_internal_loops(Graph graph, Budget& budget);

/// What the roots reach, numbered breadth first.
Rooted reachable(const Graph& graph, std::span<const StateId> roots, Budget& budget);

/// What becomes of a `tau` step within a block.
enum class Inert : std::uint8_t { keep, drop, mark_divergence };

/// Whose edges a block gets. In a stable partition its first state has them all.
enum class Members : std::uint8_t { all, first };

/// A state for each block.
Rooted merge(const Rooted& system, const Partition& partition, Inert inert, Members members, Budget& budget);

/// Merges the cycles of `tau` steps. Afterwards each `tau` step leads to a lower state.
Rooted without_internal_cycles(const Rooted& system, Inert inert, Budget& budget);

/// The weak steps of a graph whose `tau` steps lead to lower states, with a `tau` loop on each state.
Graph saturated(const Graph& graph, Budget& budget);

/// For each state the sources of its edges with the labels from `low` to `high`.
class Predecessors {
  public:
    Predecessors(const Graph& graph, LabelId low, LabelId high, Budget& budget);

    std::span<const StateId> operator[](StateId state) const {
        return {sources_.data() + first_[state], sources_.data() + first_[state + 1]};
    }

  private:
    BigArray<std::uint64_t> first_;
    BigArray<StateId> sources_;
};

}  // namespace lockstep::equivalence
