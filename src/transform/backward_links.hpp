#pragma once

#include "base/diagnostic.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// Warns of each reused object that no earlier rule can have created, as far as classes, traces and literals tell.
void check_backward_links(const Transformation& transformation, Diagnostics& diagnostics);

}  // namespace lockstep::transform
