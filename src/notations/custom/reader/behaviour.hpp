#pragma once

#include <optional>

#include "notations/custom/reader/scope.hpp"

namespace lockstep::custom::reader {

/// Finds `initial`, `step` and their optional companions, and checks their signatures. With `is_needed` it reports if
/// one of the two is missing. Without, such a file is a library, in which these names have no special meaning.
std::optional<Behaviour> find_behaviour(Scope& scope, bool is_needed);

}  // namespace lockstep::custom::reader
