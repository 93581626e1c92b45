#pragma once

#include <cstddef>
#include <vector>

#include "motion/solver/slice.hpp"
#include "motion/testing/script.hpp"

namespace lockstep::motion {

/// A test must send each reading anew. So of the goals that need one of their own, only this many of a sort get it.
constexpr std::size_t most_fresh_starts = 100;

/// Each bad value in turn with a request for these targets, and then the reading as it was.
void send_bad_values(Script& script, const Model& model, std::size_t sensor, const std::vector<Target>& targets);

/// Spoils each sensor, and leaves each out. The script must be at rest.
void send_bad_readings(Script& script, const Dependencies& dependencies, const Readings& rest);

}  // namespace lockstep::motion
