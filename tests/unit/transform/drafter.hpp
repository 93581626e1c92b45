#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "transform/samples.hpp"

namespace lockstep::transform::twin {

inline Piece literal(std::string text) { return {.text = std::move(text)}; }
inline Piece reading(NodeId node, FeatureId attribute) { return {Piece::Kind::attribute, {}, node, attribute}; }

/// Draws the parts of the patterns of one rule or contract.
struct Drafter {
    const Transformation& transformation;
    Random& random;
    std::vector<Node>& nodes;
    std::vector<NodeId> scope = {};  // the nodes that the pattern in hand may speak of
    const Metamodel& metamodel = *transformation.metamodel;

    template <class Item>
    std::optional<Item> any_of(const std::vector<Item>& items) {
        return items.empty() ? std::nullopt : std::optional(random.pick(items));
    }

    std::vector<NodeId> side(bool is_output) const;
    bool overlap(ClassId first, ClassId second) const;

    /// Those of the node's class that a term can read.
    std::vector<FeatureId> attributes_of(NodeId node) const;

    /// Puts it in the pattern and in the scope.
    NodeId bind(Pattern& pattern, Node node);

    /// The same, and mostly makes it distinct from the others.
    NodeId add(Pattern& pattern, const Node& node);

    /// A node of any class, which is mostly linked to one in the scope.
    NodeId grow(Pattern& pattern, bool is_output, bool may_link = true);

    /// A direct or indirect link between `node` and one in the scope. If `is_made`, all objects of theirs fit it.
    std::optional<Link> link_at(NodeId node, bool is_made = false);

    Piece text_for(FeatureId attribute);
    Term term_for(FeatureId attribute);
    void add_condition(Pattern& pattern, NodeId node);
};

}  // namespace lockstep::transform::twin
