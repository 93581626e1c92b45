#pragma once

#include <vector>

#include "notations/machine/reader/expansion.hpp"

namespace lockstep::machine {

/// Checks the statements, unrolls their loops, and adds them to `actions`.
void expand_actions(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                    const std::vector<syntax::Statement>& statements, std::vector<Action>& actions);

}  // namespace lockstep::machine
