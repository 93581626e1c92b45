#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "lts/trace.hpp"

// The commands that we suggest to see a finding again.

namespace lockstep::cli {

/// A trace of a relabelled model replays only with the same options.
std::string as_options(const lts::Relabelling& relabelling);
std::string as_options(const notations::Settings& settings);

/// The options that hand a trace to a command: the file `saved`, if there is one, or else its labels.
std::string trace_options(const lts::Trace& trace, std::optional<std::size_t> loop, std::string saved);

/// The command that replays it on a model.
std::string replay_command(const Options& options, const std::string& model, const lts::Trace& trace,
                           std::optional<std::size_t> loop, std::string saved);

/// The options by which a replay reaches the same program in the same way.
std::string connection_options(const Options& options);

}  // namespace lockstep::cli
