#pragma once

#include <memory>

#include "kernel/model.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {

/// A kernel model with the states and steps of the chart's direct interpreter. Throws `InputError` if it grows too
/// large.
kernel::Model lower(const std::shared_ptr<const Chart>& chart, const Vocabulary& vocabulary);

}  // namespace lockstep::machine
