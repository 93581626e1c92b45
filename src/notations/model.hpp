#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernel/model.hpp"
#include "logic/property.hpp"
#include "lts/graph_system.hpp"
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

    /// Set for a notation that is not lowered but has a translation of its own. Throws `InputError`.
    std::function<std::string()> as_mcrl2;
};

inline Model as_model(lts::Graph stored) {
    const auto graph = std::make_shared<const lts::Graph>(std::move(stored));
    const std::shared_ptr<const lts::System> system = lts::as_system(graph);
    return {.semantics = system, .system = system, .graph = graph};
}

}  // namespace lockstep::notations
