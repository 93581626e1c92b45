#pragma once

#include "notations/custom/model_text.hpp"
#include "notations/custom/text/tokens.hpp"

namespace lockstep::custom::text {

/// Tells the `SymbolLog` of a model's names. A grammar has no scopes, so those that are spelled alike are one symbol.
/// Its declaration is the first that is nearest to the root of the tree, which has no nodes after an error.
void note_names(const Tokens& tokens, const Tree& tree);

}  // namespace lockstep::custom::text
