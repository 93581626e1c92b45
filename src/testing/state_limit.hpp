#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/budget.hpp"

namespace lockstep::testing {

/// Unless the user sets a limit. Testing each transition of a larger model takes hours.
constexpr std::uint64_t most_stored_states = 2'000'000;

/// Runs a search that stores states, and returns why it stopped if the model is too large for that. Throws `Stopped`
/// at the user's limits on time and states.
std::optional<std::string> try_to_store(Budget& budget, const std::function<void(Budget&)>& search);

}  // namespace lockstep::testing
