#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::testing {

/// What a test's coverage is counted in.
enum class Measure : std::uint8_t { transitions, states, rules, branches };

constexpr std::array<std::string_view, 4> measure_names{"transitions", "states", "rules", "branches"};

/// The other measures are taken on the model's text.
constexpr bool needs_state_space(Measure measure) { return measure <= Measure::states; }

}  // namespace lockstep::testing
