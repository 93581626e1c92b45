#pragma once

#include <span>

#include "base/diagnostic.hpp"
#include "cli/options.hpp"

namespace lockstep::cli {

/// Warns of each option among the arguments that does no harm but has no effect. It is not refused, since a script may
/// pass it to every command.
void warn_of_idle_options(const Options& options, std::span<const char* const> arguments, Diagnostics& diagnostics);

}  // namespace lockstep::cli
