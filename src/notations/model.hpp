#pragma once

#include <memory>
#include <vector>

#include "kernel/model.hpp"
#include "logic/property.hpp"
#include "lts/graph.hpp"
#include "lts/system.hpp"

namespace lockstep::notations {

/// A model in any notation, ready for use. Its two systems have the same behaviour, variables and rules.
struct Model {
    /// The notation's direct interpreter: slow, and right by definition.
    std::shared_ptr<const lts::System> semantics;

    /// Null for a notation that is not lowered.
    std::shared_ptr<const kernel::Model> kernel;

    /// The system to search.
    std::shared_ptr<const lts::System> system;

    std::vector<logic::Property> properties;

    /// Null unless the notation is a stored graph. Then `semantics` and `system` are one object, which walks it.
    /// It may have unreachable states.
    std::shared_ptr<const lts::Graph> graph;
};

}  // namespace lockstep::notations
