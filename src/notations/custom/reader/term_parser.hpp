#pragma once

#include <vector>

#include "notations/custom/reader/ast.hpp"
#include "notations/custom/reader/tokens.hpp"

namespace lockstep::custom::reader {

ast::Term parse_term(Tokens& in);
ast::Premise parse_premise(Tokens& in);

/// One or more, with commas between them.
std::vector<ast::Premise> parse_premises(Tokens& in);

}  // namespace lockstep::custom::reader
