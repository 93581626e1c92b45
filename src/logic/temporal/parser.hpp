#pragma once

#include "data/parser.hpp"
#include "logic/property.hpp"

namespace lockstep::logic::temporal {

/// Parses an `ltl` or `ctl` property, an `always` or a pattern, with its assumptions. A pattern becomes its formula.
void parse_claim(data::Parser& parser, Property& property);

// What the parser leaves in `Claim::written`, besides expressions, are names with operands. The name of an operator
// starts with this mark, and so cannot be a user's. Any other name with operands is an action with arguments.
constexpr char operator_mark = '@';

/// Parses what follows `reachable`.
data::Expr parse_condition(data::Parser& parser);

}  // namespace lockstep::logic::temporal
