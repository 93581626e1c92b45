#pragma once

#include "notations/poosl/expr_parser.hpp"

namespace lockstep::poosl {

/// One or more statements, with `;` between them.
Statement parse_statement(ExprParser& in);

/// `Method(values)(variables)`
Statement parse_call(ExprParser& in);

}  // namespace lockstep::poosl
