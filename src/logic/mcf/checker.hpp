#pragma once

#include "base/diagnostic.hpp"
#include "logic/mcf/syntax.hpp"
#include "lts/system.hpp"

namespace lockstep::logic::mcf {

/// Resolves the names in a formula, and checks its sorts and that each fixed point is monotone.
void check_claim(Claim& claim, const lts::Signature& signature, Diagnostics& diagnostics);

/// Warns of each action in a checked formula that no label can match.
void warn_of_missing_actions(const Claim& claim, const lts::Signature& signature, Diagnostics& diagnostics);

}  // namespace lockstep::logic::mcf
