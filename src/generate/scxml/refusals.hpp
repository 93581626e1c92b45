#pragma once

#include "notations/machine/chart.hpp"

namespace lockstep::generate::scxml {

/// Throws `InputError` with what SCXML cannot express of a complete chart.
void require_expressible(const machine::Chart& chart);

}  // namespace lockstep::generate::scxml
