#pragma once

#include <string>
#include <vector>

#include "base/budget.hpp"
#include "lts/graph.hpp"

namespace lockstep::lts {

/// A deterministic machine that answers an input with any number of outputs. Labels carry no `?` or `!`.
struct MealyMachine {
    struct Transition {
        StateId source;
        std::string input;
        std::vector<std::string> outputs;
        StateId target;
    };

    StateId states = 1;
    StateId initial = 0;
    std::vector<std::string> initial_outputs;  // written before the first input
    std::vector<Transition> transitions;
};

/// Each transition becomes a step `?input`, and then a step `!output` for each of its outputs.
Graph to_graph(const MealyMachine& machine, Budget& budget);

}  // namespace lockstep::lts
