#pragma once

#include "data/parser.hpp"
#include "logic/mcf/syntax.hpp"

namespace lockstep::logic::mcf {

/// Parses a state formula, or declarations and `form FORMULA;`, in mCRL2's dialect.
Claim parse_claim(data::Parser& parser);

}  // namespace lockstep::logic::mcf
