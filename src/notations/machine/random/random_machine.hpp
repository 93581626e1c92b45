#pragma once

#include <string>

#include "base/random.hpp"

namespace lockstep::machine {

/// The text of a valid `.machine` with at most some hundreds of states, in which most transitions fire and few steps
/// are errors. It ends with properties that may or may not hold. Between them, the machines use every construct.
std::string random_machine(Random& random);

}  // namespace lockstep::machine
