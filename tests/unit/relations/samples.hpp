#pragma once

#include <cstdint>
#include <string>

#include "base/random.hpp"
#include "definitions.hpp"
#include "lts/graph.hpp"
#include "notations/model.hpp"

/// Random systems, and the way between the twins' systems and the product's.
namespace lockstep::relations {

enum class Shape : std::uint8_t {
    dense,     // up to 7 states
    internal,  // up to 12 states, with many `tau` steps and cycles of them
    deep,      // a chain, comb or ladder of 30 to 150 states, which takes many rounds to refine
};

Lts draw(Shape shape, Random& random);

/// A system that is strongly bisimilar by construction; with `inert_steps`, related by `divergence`.
Lts disguised(Lts lts, bool inert_steps, Random& random);

/// Two systems that are unrelated, equivalent by construction, or nearly so.
std::pair<Lts, Lts> draw_pair(Shape shape, Random& random);

/// Its labels are in a random order. Half of the models are stored graphs, and half lack the unused labels.
notations::Model model_of(const Lts& lts, Random& random);

/// The model has every label, so that any formula can be read.
notations::Model model_with_all_labels(const Lts& lts);

Action action_of(std::string_view text);
Lts lts_of(const lts::Graph& graph);
std::size_t transitions_in(const Lts& lts);
std::string aut_text(const Lts& lts);

}  // namespace lockstep::relations
