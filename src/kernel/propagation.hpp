#pragma once

#include "kernel/optimise.hpp"

namespace lockstep::kernel {

/// Goes through a command once, and simplifies each expression by what is known where it stands. `uses` tells how often
/// each local is read.
void propagate(Command& command, std::span<const std::size_t> uses, const Constants& constants);

}  // namespace lockstep::kernel
