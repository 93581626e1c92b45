#pragma once

#include "notations/custom/reader/ast.hpp"
#include "notations/custom/reader/tokens.hpp"

namespace lockstep::custom::reader {

/// What follows the word `syntax`.
ast::Syntax parse_syntax(Tokens& in);

}  // namespace lockstep::custom::reader
