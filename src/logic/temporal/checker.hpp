#pragma once

#include "base/diagnostic.hpp"
#include "data/scope.hpp"
#include "logic/property.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::logic::temporal {

/// Turns what the parser left into a formula, telling variables from actions. An `always` that speaks of states alone
/// gets its condition, and any other becomes LTL.
void check_claim(Property& property, const data::Scope& scope, const lts::Alphabet& labels, Diagnostics& diagnostics);

/// The same for `reachable`.
void check_condition(Property& property, const data::Scope& scope, const lts::Alphabet& labels,
                     Diagnostics& diagnostics);

}  // namespace lockstep::logic::temporal
