#pragma once

#include <vector>

#include "kernel/model.hpp"

namespace lockstep::kernel {

/// For each command, whether a step of it might have the source, the label and the target of another step.
/// Steps to the error state are left aside.
std::vector<bool> may_repeat(const Model& model);

}  // namespace lockstep::kernel
