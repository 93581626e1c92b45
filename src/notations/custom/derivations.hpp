#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "notations/custom/instance.hpp"

namespace lockstep::custom {

/// The inference rules of a derivation as an indented tree, each with its conclusion. Equations are left out.
std::vector<std::string> describe(const rules::Derivation& derivation, Instance& instance);

/// Two derivations share this number if they apply the same rules, however often, to the same parts of the model and
/// with the same picks from lists. It differs from one run of Lockstep to the next.
std::uint64_t way_of(const rules::Derivation& derivation, Instance& instance);

}  // namespace lockstep::custom
