#pragma once

#include "kernel/model.hpp"
#include "notations/pedal/syntax.hpp"

namespace lockstep::pedal {

/// A checked tree as a kernel model: a command for each rule, whose body ends by emitting the output.
kernel::Model lower(const Syntax& syntax);

}  // namespace lockstep::pedal
