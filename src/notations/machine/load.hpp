#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/model.hpp"

namespace lockstep::machine {

/// Makes a model of a chart that a reader has filled in and linked. Throws `InputError`.
notations::Model load(const std::shared_ptr<Chart>& chart, Diagnostics& diagnostics);

/// The same without lowering it, so that it has no `kernel` and no `system`.
notations::Model checked_model(const std::shared_ptr<Chart>& chart, Diagnostics& diagnostics);

}  // namespace lockstep::machine
