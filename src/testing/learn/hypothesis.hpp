#pragma once

#include <cstdint>
#include <vector>

#include "testing/learn/observation_tree.hpp"

namespace lockstep::testing::learn {

using State = std::uint32_t;

/// A Mealy machine whose states are nodes of the tree that are pairwise apart. State 0 is the root.
struct Hypothesis {
    std::vector<Node> nodes;
    std::vector<std::vector<State>> targets;  // by state and input; the replies are in the tree
};

}  // namespace lockstep::testing::learn
