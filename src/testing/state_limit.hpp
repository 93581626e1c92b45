#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "lts/system.hpp"

namespace lockstep::testing {

/// Unless the user sets a limit. Testing each transition of a larger model takes hours.
constexpr std::uint64_t most_stored_states = 2'000'000;

/// Runs a search under tighter limits, with its progress shown, and returns why it stopped if it met one of them.
/// Throws `Stopped` if the whole budget has run out.
std::optional<std::string> try_within(const Limits& limits, Budget& budget, const std::function<void(Budget&)>& search);

/// Runs a search that stores states, and returns why it stopped if they are too many or, together, too large.
/// Throws `Stopped` at the user's limits on time and states.
std::optional<std::string> try_to_store(const lts::System& system, Budget& budget,
                                        const std::function<void(Budget&)>& search);

}  // namespace lockstep::testing
