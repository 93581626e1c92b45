#pragma once

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine {

/// Fills in what follows from a linked chart and its semantics, and adds the transitions that join the operands of a
/// sequence. Throws `InputError` for a structure that has no meaning.
void complete(Chart& chart, Diagnostics& diagnostics);

}  // namespace lockstep::machine
