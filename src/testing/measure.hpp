#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep::testing {

/// What a test's coverage is counted in.
enum class Measure : std::uint8_t { transitions, states, rules, branches, inputs };

constexpr std::array<std::string_view, 5> measure_names{"transitions", "states", "rules", "branches", "inputs"};

constexpr std::string_view name_of(Measure measure) { return measure_names[static_cast<std::size_t>(measure)]; }

/// The other measures are taken on the model's text.
constexpr bool needs_state_space(Measure measure) { return measure <= Measure::states; }

}  // namespace lockstep::testing
