#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "notations/custom/grammar.hpp"

namespace lockstep::custom::reader {

/// Reports a nonterminal that derives no text, and a repeat or an option of something that can be empty. A nonterminal
/// without productions is an open parameter, and is taken to be in order.
void check_grammar(const Grammar& grammar, Diagnostics& diagnostics);

/// For each nonterminal, whether it is the start or can be a part of that.
std::vector<bool> reachable_sorts(const Grammar& grammar);

}  // namespace lockstep::custom::reader
