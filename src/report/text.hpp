#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "explore/search.hpp"
#include "logic/check.hpp"
#include "lts/replay.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// File, line, column and message, then the source line with a mark, then the hint.
std::string describe(const Diagnostic& diagnostic, const Style& style);

/// "12 states, 18 transitions", and why the search stopped, if it did.
std::string describe(const explore::Extent& extent);

/// The steps of a run from number `first` (counted from 0), each with its rule's line and what it changed.
std::string describe_steps(const lts::Run& run, std::size_t first, const lts::System& system, const Style& style);

/// Each variable's value, one a line.
std::string describe_state(lts::StateView state, const lts::System& system);

/// The steps that are possible, numbered from 1.
std::string describe_choices(std::span<const lts::Move> choices, const lts::System& system, const Style& style);

/// A line for each property, then each counterexample, then the verdict.
/// `replay_commands` has the command that replays each result's run.
std::string describe(const logic::Findings& findings, const lts::System& semantics,
                     std::span<const std::string> replay_commands, const Style& style);

}  // namespace lockstep::report
