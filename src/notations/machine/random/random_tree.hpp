#pragma once

#include <string_view>

#include "base/random.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine {

/// Fills an empty chart with a small linked tree of states, which have only their names and kinds.
void draw_states(Chart& chart, Random& random);

/// The word that declares a state of this kind.
std::string_view keyword_of(Kind kind);

}  // namespace lockstep::machine
