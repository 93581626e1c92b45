#pragma once

#include "base/diagnostic.hpp"
#include "notations/custom/grammar.hpp"

namespace lockstep::custom::reader {

/// Reports a nonterminal that derives no text, and a repeat or an option of something that can be empty. A nonterminal
/// without productions is an open parameter, and is taken to be in order.
void check_grammar(const Grammar& grammar, Diagnostics& diagnostics);

}  // namespace lockstep::custom::reader
