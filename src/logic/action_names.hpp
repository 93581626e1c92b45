#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::logic {

/// The names of the actions in the labels, sorted.
std::vector<std::string> action_names(const lts::Alphabet& labels);

/// Warns that no label matches the action at `location`, whose name is `name`, and suggests the nearest.
void warn_of_missing_action(const Location& location, const std::string& name, const lts::Alphabet& labels,
                            Diagnostics& diagnostics);

}  // namespace lockstep::logic
