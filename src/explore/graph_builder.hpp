#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"
#include "lts/graph.hpp"
#include "lts/steps.hpp"

namespace lockstep::explore {

/// Collects the transitions of a search. The store numbers states as threads happen to meet them; this numbers them
/// again, a layer at a time, as a plain breadth-first search would.
class GraphBuilder {
  public:
    GraphBuilder(const lts::Alphabet& labels, std::size_t batch_size);

    void start_layer(std::size_t batches) { batches_.resize(batches); }

    /// Keeps the steps out of one batch of the layer, whose targets have these numbers in the store.
    /// Threads may record different batches at the same time.
    void record(std::size_t batch, std::size_t sources, const lts::Steps& steps,
                std::span<const std::uint64_t> numbers);

    /// Adds the layer to the graph. The store now has `stored` states.
    void finish_layer(std::uint64_t stored, Budget& budget);

    /// In place of those three, for a layer that is known: the store has its states in the graph's order. The edges of
    /// each state that it expands are then filled in.
    void adopt_states(std::uint64_t stored);
    std::span<lts::Edge> adopt_edges(std::size_t count) { return graph_.expand_next(count); }

    const lts::Graph& graph() const { return graph_; }
    lts::Graph take_graph() { return std::move(graph_); }
    std::uint64_t stored_as(lts::StateId state) const { return stored_as_[state]; }

  private:
    struct Batch {
        std::vector<std::uint32_t> first;  // the edges of source i are first[i] to first[i + 1]
        std::vector<lts::Edge> edges;
    };

    std::size_t batch_size_;
    std::vector<Batch> batches_;
    lts::Graph graph_;
    BigArray<std::uint32_t> stored_as_;
    BigArray<std::uint32_t> renamed_;  // for each stored state, its number in the graph plus one, or zero
};

}  // namespace lockstep::explore
