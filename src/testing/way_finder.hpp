#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "testing/specification.hpp"

namespace lockstep::testing {

/// Searches the moves of a specification.
class WayFinder {
  public:
    using MoveTest = std::function<bool(Belief, Edge)>;

    struct Query {
        MoveTest wanted;                              // by default none is
        MoveTest usable;                              // by default all are
        std::size_t most_beliefs = SIZE_MAX;          // to meet
        std::function<std::size_t(Belief)> distance;  // the nearest belief goes first; by default the oldest
    };

    /// The ways from one belief, whose node is the first.
    struct Tree {
        struct Node {
            std::size_t parent;
            Edge move;
        };

        std::vector<Node> nodes;
        std::optional<Way> found;  // the one that ends with a wanted move
        bool is_whole = false;

        Way by(std::size_t node, Edge last) const;
    };

    explicit WayFinder(Specification& specification) : specification_(specification) {}

    Tree search(Belief from, const Query& query);

  private:
    Specification& specification_;
    BigArray<std::uint32_t> seen_in_;  // for each belief, the last search that met it
    std::uint32_t searches_ = 0;
};

}  // namespace lockstep::testing
