#pragma once

#include <functional>
#include <optional>
#include <string>

#include "generate/machine.hpp"
#include "generate/spelling.hpp"
#include "logic/property.hpp"

namespace lockstep::generate {

using logic::temporal::Formula;

/// A property in LTL, with its assumptions as a premise. `reachable` has none, but its negation does.
std::optional<Formula> as_ltl(const logic::Property& property);

/// A property in CTL, if it has no assumptions. That takes in the part of LTL in which it makes no difference
/// whether a path is chosen once or at each operator (Maidl 2000).
std::optional<Formula> as_ctl(const logic::Property& property);

/// Why no target states the model's properties, if that is so.
std::optional<std::string> why_unstated(const kernel::Model& model);

/// The formula of CTL that a target asks of the machine, simplified, or nothing if `as_ctl` has none. Where inputs are
/// always possible, `no deadlock` asks for a step that is more than an input that changes nothing. The error
/// state is no deadlock.
std::optional<Formula> observed_ctl(const logic::Property& property, Machine& machine);

/// The conditions in simplified formulas.
std::vector<data::Expr> conditions_in(std::span<const Formula> formulas);

/// Writes `W` and `R` with `U`, and each condition as one `state`, which `expr_of` gives.
Formula simplified(const Formula& formula, const std::function<data::Expr(const Formula&)>& expr_of);

/// A simplified formula. `temporal` gets an operator with its operands, and the rest is spelled as an expression.
std::string spell(const Formula& formula, const Spelling::Operators& operators,
                  const std::function<std::string(const data::Expr&)>& condition,
                  const std::function<std::string(const Formula&, const std::vector<std::string>&)>& temporal);

}  // namespace lockstep::generate
