#pragma once

#include <string>

#include "base/random.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine {

/// All of a `.machine` but its `semantics`, for the chart's states and semantics. It has a declaration, a transition or
/// an action on each line. Most are valid.
std::string random_text(Random& random, const Chart& tree);

}  // namespace lockstep::machine
