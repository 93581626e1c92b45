#pragma once

#include <memory>

#include "lts/graph.hpp"
#include "lts/system.hpp"

namespace lockstep::lts {

/// The behaviour of a graph whose states are all expanded. A state is one word, which is its number in the graph,
/// and labels keep their numbers too. There are no variables and no rules.
std::shared_ptr<const System> as_system(std::shared_ptr<const Graph> graph);

}  // namespace lockstep::lts
