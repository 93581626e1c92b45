#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lts/replay.hpp"

// Labels do not tell a machine's internal steps apart. So a trace file can have a line such as `# choices 2 1 3`: at
// each step where several moves have the label, which of them is meant.

namespace lockstep::lts {

/// That line with its end, or nothing if the labels leave no choice.
std::string spell_choices(const Run& run, const System& system);
std::string spell_choices(std::span<const std::size_t> choices);

/// Empty if the file has no such line.
std::vector<std::size_t> choices_in(const std::shared_ptr<const Source>& file);

/// Nothing unless a run has just these labels and choices.
std::optional<Run> replay_with_choices(const System& system, std::span<const LabelId> labels,
                                       std::span<const std::size_t> choices);

}  // namespace lockstep::lts
