#pragma once

#include <string>

#include "base/random.hpp"
#include "notations/machine/random/random_semantics.hpp"

namespace lockstep::machine {

/// A `.machine` for this semantics, with a declaration, a transition or an action on each line. Most are valid.
std::string random_text(Random& random, const DrawnSemantics& semantics);

}  // namespace lockstep::machine
