#pragma once

#include <cstddef>
#include <optional>

#include "mu.hpp"
#include "positions.hpp"

namespace lockstep::twin {

/// The fewest steps that show a safety formula to be false. It is a condition `p`, or `p W q`, or else `p -> f`, `X f`
/// or `G f` around a safety formula; in CTL with `A`. Staying in a deadlock is not a step.
std::optional<std::size_t> steps_to_violate(const Temporal& formula, const Positions& positions);

/// The same for `[R]f`, where `f` has no modality.
std::optional<std::size_t> steps_to_violate(const Mu& formula, const Space& space);

}  // namespace lockstep::twin
