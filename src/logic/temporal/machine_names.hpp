#pragma once

#include <string>

#include "data/scope.hpp"
#include "logic/temporal/formula.hpp"

// A machine's events have their own names, and typed data. A property that means something else than it seems to say
// would pass for nothing, so these refuse what could.

namespace lockstep::logic::temporal {

/// Reports a name, or a call, that stands for both a condition and an action. It serves other notations too.
void report_double_meaning(const data::Expr& atom, const data::Scope& scope, const lts::Alphabet& labels,
                           Diagnostics& diagnostics);

/// An action's argument as labels spell it: the value of a constant expression, and otherwise the text.
std::string spell_argument(const data::Expr& argument, const data::Scope& scope);

/// Reports arguments that no label of the action has.
void require_label(const Formula& atom, const lts::Alphabet& labels, Diagnostics& diagnostics);

}  // namespace lockstep::logic::temporal
