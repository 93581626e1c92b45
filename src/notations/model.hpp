#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/model.hpp"
#include "logic/property.hpp"
#include "lts/graph_system.hpp"
#include "lts/system.hpp"

namespace lockstep::machine {
struct Chart;
}

namespace lockstep::custom {
struct Language;
}

namespace lockstep::notations {

/// What the command line says about a model. All but `languages` is for machines.
struct Settings {
    std::optional<std::string> semantics;  // a preset, or parameters, or both
    std::vector<std::string> constants;    // each `NAME=VALUE`
    std::vector<std::string> ranges;       // each `NAME=LOW..HIGH`, for variables that have no declared type

    /// Labels that the user is about to give. A notation whose inputs are not declared takes them as inputs.
    std::vector<std::string> labels;

    /// The `.lang` files of which one may define the model's notation.
    std::vector<std::string> languages;
};

/// A model in any notation, ready for use. Its two systems have the same behaviour and variables.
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

    /// Null unless it is a state machine.
    std::shared_ptr<const machine::Chart> chart;

    /// Null unless a user defined its notation.
    std::shared_ptr<const custom::Language> language;

    /// Set in that case: the inference rules by which `semantics` has a step, as lines of text.
    std::function<std::vector<std::string>(lts::StateView source, lts::LabelId label, lts::StateView target)>
        derivation;
};

inline Model as_model(lts::Graph stored) {
    const auto graph = std::make_shared<const lts::Graph>(std::move(stored));
    const std::shared_ptr<const lts::System> system = lts::as_system(graph);
    return {.semantics = system, .system = system, .graph = graph};
}

}  // namespace lockstep::notations
