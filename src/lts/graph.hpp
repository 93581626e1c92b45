#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/pages.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::lts {

using StateId = std::uint32_t;
constexpr std::uint64_t max_graph_states = 4'000'000'000;

struct Edge {
    LabelId label;
    StateId target;

    bool operator==(const Edge&) const = default;

    /// By label and then by target, in one comparison.
    std::strong_ordering operator<=>(const Edge& other) const {
        return (std::uint64_t{label} << 32 | target) <=> (std::uint64_t{other.label} << 32 | other.target);
    }
};

/// A stored state space, in which state 0 is initial. It is built by expanding its states in order; while that goes
/// on, the edges of the states from `expanded()` on are not known.
class Graph {
  public:
    Graph(Alphabet labels, StateId states) : labels_(std::move(labels)), states_(states), first_(1) {}

    /// A finished graph, in which the edges of state s are those from `first[s]` up to `first[s + 1]`.
    Graph(Alphabet labels, BigArray<std::uint64_t> first, BigArray<Edge> edges)
        : labels_(std::move(labels)), states_(first.size() - 1), first_(std::move(first)), edges_(std::move(edges)) {}

    const Alphabet& labels() const { return labels_; }
    StateId states() const { return states_; }
    StateId expanded() const { return first_.size() - 1; }
    std::uint64_t transitions() const { return first_[expanded()]; }

    std::span<const Edge> edges(StateId state) const {
        return {edges_.data() + first_[state], edges_.data() + first_[state + 1]};
    }

    std::span<Edge> edges_to_change(StateId state) { return {edges_.data() + first_[state], edges(state).size()}; }
    void set_labels(Alphabet labels) { labels_ = std::move(labels); }
    void grow_to(StateId states) { states_ = states; }

    /// Gives state `expanded()` this many edges, to be filled in by the caller.
    std::span<Edge> expand_next(std::size_t count) {
        edges_.grow(edges_.size() + count);
        first_.push_back(edges_.size());
        return {edges_.end() - count, count};
    }

  private:
    Alphabet labels_;
    StateId states_;
    BigArray<std::uint64_t> first_;
    BigArray<Edge> edges_;
};

}  // namespace lockstep::lts
