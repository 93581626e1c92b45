#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// The rule with `nodes`, which are those of the draft with their classes, ports and layers. Reports errors and does
/// not throw.
Rule resolve_rule(const draft::Rule& draft, std::vector<Node> nodes, const metamodel::Metamodel& metamodel,
                  Diagnostics& diagnostics);

/// Whether a backward link leads to the node.
bool is_reused(const draft::Rule& draft, NodeId node);

}  // namespace lockstep::transform
