#pragma once

#include <vector>

#include "kernel/model.hpp"

namespace lockstep::kernel {

/// For each variable, whether some step may give it another value than its first.
std::vector<bool> changeable_variables(const Model& model);

}  // namespace lockstep::kernel
