#pragma once

#include "data/expr.hpp"
#include "data/parser.hpp"

namespace lockstep::data {

/// Parses an expression, as far as one reaches. From loose to tight: `implies`, `or`, `and`, `not`, comparisons.
Expr parse_expression(Parser& parser);

}  // namespace lockstep::data
