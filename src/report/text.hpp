#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "explore/extent.hpp"
#include "lts/replay.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// File, line, column and message, then the source line with a mark, then the hint.
std::string describe(const Diagnostic& diagnostic, const Style& style);

/// "12 states, 18 transitions", and why the search stopped, if it did.
std::string describe(const explore::Extent& extent);

/// The steps of a run from number `first` (counted from 0), each with its rule's line and what it changed.
/// The steps from number `loop` on are marked as repeating. Ticks in a row are shown as one step.
std::string describe_steps(const lts::Run& run, std::size_t first, const lts::System& system, const Style& style,
                           std::optional<std::size_t> loop = {});

/// Each value of the state's picture, one a line.
std::string describe_state(lts::StateView state, const lts::System& system);

/// The steps that are possible, numbered from 1.
std::string describe_choices(lts::StateView state, std::span<const lts::Move> choices, const lts::System& system,
                             const Style& style);

}  // namespace lockstep::report
