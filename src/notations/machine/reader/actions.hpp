#pragma once

#include <vector>

#include "notations/machine/reader/expansion.hpp"

namespace lockstep::machine {

/// Checks the statements, unrolls their loops, and adds them to `actions`.
void expand_actions(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                    const std::vector<syntax::Statement>& statements, std::vector<Action>& actions);

/// For those that never run: only the `SymbolLog` learns of them.
void skim_actions(const Expansion& expansion, const Frame& frame, const data::Scope& scope,
                  const std::vector<syntax::Statement>& statements);

}  // namespace lockstep::machine
