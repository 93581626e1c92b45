#pragma once

#include <optional>
#include <vector>

#include "transform/contract.hpp"
#include "transform/text/syntax.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// The nodes that are known at a place in a formula.
class NodeScope {
  public:
    NodeScope(const Transformation& transformation, Diagnostics& diagnostics)
        : transformation_(transformation), diagnostics_(diagnostics) {}

    /// Resolves a pattern, appends its nodes to `nodes`, and makes them known. Reports errors.
    Pattern enter(const syntax::Pattern& written, std::vector<Node>& nodes);

    /// Forgets the nodes of the pattern that was entered last.
    void leave(const syntax::Pattern& written) { known_.resize(known_.size() - written.nodes.size()); }

  private:
    struct Known {
        syntax::Node node;         // with its side
        std::optional<NodeId> id;  // none after an error
    };

    std::optional<bool> side_of(const syntax::Node& node, const syntax::Pattern& pattern) const;
    std::vector<std::size_t> mentioned(const syntax::Pattern& written, std::size_t outer) const;

    const Transformation& transformation_;
    Diagnostics& diagnostics_;
    std::vector<Known> known_;
};

/// Appends a pattern, with `ids[node]` in the place of each node.
void append_renumbered(const Pattern& from, const std::vector<NodeId>& ids, Pattern& to);

}  // namespace lockstep::transform
