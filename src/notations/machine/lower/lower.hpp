#pragma once

#include <memory>

#include "kernel/model.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {

/// A kernel model with the states and steps of the chart's direct interpreter. Throws `InputError` if it grows too
/// large.
kernel::Model lower(const std::shared_ptr<const Chart>& chart, const Vocabulary& vocabulary);

/// The same for a program, whose timers must be exact whenever they start: time passes by `elapse(1)`.
kernel::Model lower_by_milliseconds(const std::shared_ptr<const Chart>& chart);

}  // namespace lockstep::machine
