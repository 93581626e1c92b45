#pragma once

#include <cstdint>

#include "motion/testing/script.hpp"

namespace lockstep::motion {

/// Adds random steps with about so many inputs. They start from `rest`, and come back to it now and then.
void walk(Script& script, const Model& model, const Readings& rest, std::uint64_t inputs, std::uint64_t seed);

}  // namespace lockstep::motion
