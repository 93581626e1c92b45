#pragma once

#include <map>
#include <span>
#include <string>

#include "notations/machine/reader/expansion.hpp"

// Declares constants, variables and events in a frame.

namespace lockstep::machine {

/// The values that `--set` gives to constants of the top level. Throws `InputError`.
std::map<std::string, data::Expr> read_constants(const syntax::Body& top, std::span<const std::string> settings,
                                                 Diagnostics& diagnostics);

/// Declares a constant with another value than its own, but of the same type.
void declare_with_value(Expansion& expansion, Frame& frame, data::Declaration constant, const data::Expr& value);

/// Adds the variable to the chart, and returns the expression that reads it. That has no type after an error.
data::Expr add_variable(Expansion& expansion, Frame& frame, const syntax::Variable& variable);

void add_events(Expansion& expansion, Frame& frame, const syntax::Event& event);

}  // namespace lockstep::machine
