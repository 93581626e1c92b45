#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "notations/custom/instance.hpp"

namespace lockstep::custom {

/// The inference rules of a derivation as an indented tree, each with its conclusion. Equations are left out.
std::vector<std::string> describe(const rules::Derivation& derivation, Instance& instance);

/// Two derivations share this number if they apply the same rules to the same parts of the model, however often.
std::uint64_t way_of(const rules::Derivation& derivation, Instance& instance);

}  // namespace lockstep::custom
