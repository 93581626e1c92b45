#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/model.hpp"

namespace lockstep::machine {

/// Makes a model of a chart that a reader has filled in and linked. Throws `InputError`.
notations::Model load(const std::shared_ptr<Chart>& chart, Diagnostics& diagnostics);

}  // namespace lockstep::machine
