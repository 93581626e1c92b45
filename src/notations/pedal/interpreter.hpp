#pragma once

#include <memory>

#include "lts/system.hpp"
#include "notations/pedal/syntax.hpp"

namespace lockstep::pedal {

/// The meaning of a checked model: the equations of docs/pedal.md, run on the syntax tree. It goes by names alone, so
/// that a mistake in resolving or lowering them is not repeated here.
///
/// The variables are `variables_of(*syntax)` and the rules are the model's, in file order. The labels are the inputs as
/// declared, then the 16 outputs. An input step carries its rule, and an output step `lts::no_rule`.
std::unique_ptr<lts::System> interpret(std::shared_ptr<const Syntax> syntax);

}  // namespace lockstep::pedal
