#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace lockstep::testing::learn {

using Input = std::uint32_t;
using Word = std::vector<Input>;

/// The number of a list of outputs.
using Reply = std::uint32_t;

/// A word that has been run. Nodes are numbered in order of arrival.
using Node = std::uint32_t;

/// Every run seen so far, with common prefixes shared.
class ObservationTree {
  public:
    static constexpr Node root = 0;
    static constexpr Node none = UINT32_MAX;

    explicit ObservationTree(Input inputs) : inputs_(inputs), entries_(1), children_(inputs, none) {}

    Input inputs() const { return inputs_; }
    Node size() const { return entries_.size(); }

    Node child(Node node, Input input) const { return children_[std::size_t{node} * inputs_ + input]; }
    Node parent(Node node) const { return entries_[node].parent; }
    std::size_t depth(Node node) const { return entries_[node].depth; }

    /// The last input of the node's word, and the reply to it.
    Input input(Node node) const { return entries_[node].input; }
    Reply reply(Node node) const { return entries_[node].reply; }

    /// Whether anything was added at or below the node since the tree had this size.
    bool has_grown(Node node, Node since) const { return entries_[node].newest >= since; }

    Node add(Node parent, Input input, Reply reply);

    /// The nodes after the root, up to and including this one.
    std::vector<Node> path(Node node) const;
    Word word(Node node) const;

    /// A shortest word to which the two have replied differently. If there is one, they are *apart*.
    /// A caller who knows that they were not apart when the tree had `since` nodes saves time by saying so.
    std::optional<Word> witness(Node left, Node right, Node since = 0) const;

  private:
    struct Entry {
        Node parent = none;
        Input input = 0;
        Reply reply = 0;
        std::uint32_t depth = 0;
        Node newest = root;  // in its subtree
    };

    Input inputs_;
    std::vector<Entry> entries_;
    std::vector<Node> children_;
};

}  // namespace lockstep::testing::learn
