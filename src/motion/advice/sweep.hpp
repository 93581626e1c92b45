#pragma once

#include "motion/advice/plots.hpp"

namespace lockstep::motion {

/// Fills in the curves of a plot of these limits, which reach at least as far as the sensor's reading in `base` if
/// `shows_base`. Returns the limits that were active on the way.
Numbers sweep(Plot& plot, const Model& model, const Numbers& limits, const Readings& base, bool shows_base);

}  // namespace lockstep::motion
