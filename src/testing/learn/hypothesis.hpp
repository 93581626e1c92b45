#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/learn/observation_tree.hpp"

namespace lockstep::testing::learn {

using State = std::uint32_t;
constexpr State no_state = UINT32_MAX;
constexpr Reply no_reply = UINT32_MAX;

struct Transition {
    State source;
    Input input;
};

/// A Mealy machine whose states are nodes of the tree that are pairwise apart. State 0 is the root.
/// A transition that no run has taken has `no_reply`, and its target means nothing.
struct Hypothesis {
    std::vector<Node> nodes;
    std::vector<std::vector<State>> targets;  // by state and input
    std::vector<std::vector<Reply>> replies;
};

/// A longer run is not continued to save a reset: a fault at its end would cost too much to trace back.
constexpr std::size_t longest_run_to_continue = 30;

/// The shortest ways through a hypothesis from one state, over the transitions that have a reply.
class Routes {
  public:
    static constexpr std::size_t unreachable = SIZE_MAX;

    Routes(const Hypothesis& hypothesis, State from);

    std::size_t distance(State to) const { return distances_[to]; }
    Word word(State to) const;

  private:
    std::vector<std::size_t> distances_;
    std::vector<Transition> arrivals_;
};

}  // namespace lockstep::testing::learn
