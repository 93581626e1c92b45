#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lts/graph.hpp"

namespace lockstep::testing {

/// What a state does on an input to which it has just one answer.
struct Reaction {
    lts::LabelId input;
    std::uint32_t answer;
    lts::StateId target;
};

/// Harmonised state identifiers, from a splitting tree (Lee and Yannakakis 1994). Two states in different classes have
/// identifiers with a common prefix that they answer differently. If every state reacts to every input, two states
/// share a class only if they are equivalent.
class Identifiers {
  public:
    /// For each state its reactions, sorted by input.
    explicit Identifiers(std::vector<std::vector<Reaction>> machine);

    /// Classes have numbers below `class_bound`, with gaps.
    std::size_t class_of(lts::StateId state) const { return leaf_[state]; }
    std::size_t class_bound() const { return nodes_.size(); }

    /// Input sequences, of which none starts with another. If all states share a class, the empty one.
    std::vector<std::vector<lts::LabelId>> of(lts::StateId state) const;

  private:
    struct Node {
        std::size_t parent = 0;
        std::size_t depth = 0;
        std::vector<lts::StateId> states;  // of a leaf

        // What tells the children apart: the input, and unless its answer does, the sequence of another node.
        lts::LabelId input = 0;
        std::optional<std::size_t> then;
    };

    bool split(std::size_t node, lts::LabelId input, bool by_answer);
    std::size_t common_ancestor(std::size_t left, std::size_t right) const;

    std::vector<std::vector<Reaction>> machine_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> leaf_;
};

}  // namespace lockstep::testing
