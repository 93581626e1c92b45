#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "base/budget.hpp"
#include "lts/graph.hpp"
#include "lts/system.hpp"
#include "notations/model.hpp"

namespace lockstep::test {

notations::Model pedal_model(const std::string& text);

/// A random `.pedal` model; `extra_variables` makes its states wider.
std::string random_pedal(std::uint64_t seed, std::size_t extra_variables = 0);

Limits with_threads(unsigned threads);

using Transition = std::tuple<lts::StateId, std::string, lts::StateId>;

/// A state space found by the plainest breadth-first search, with states numbered as they are met.
struct NaiveSpace {
    explicit NaiveSpace(const lts::System& system);

    std::vector<std::vector<data::Value>> values;
    std::vector<std::size_t> depth;
    std::vector<bool> deadlocked;
    std::vector<Transition> transitions;
};

std::vector<Transition> transitions_of(const lts::Graph& graph);

}  // namespace lockstep::test
