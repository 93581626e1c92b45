#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "lts/trace.hpp"
#include "report/check_report.hpp"

namespace lockstep::cli {

/// A trace of a relabelled model replays only with the same options.
std::string as_options(const lts::Relabelling& relabelling);
std::string as_options(const notations::Settings& settings);

/// The options that hand a trace to a command: the file `saved`, if there is one, or else its labels.
std::string trace_options(const lts::Trace& trace, std::optional<std::size_t> loop, std::string saved);

/// The command that replays it on a model.
std::string replay_command(const Options& options, const std::string& model, const lts::Trace& trace,
                           std::optional<std::size_t> loop, std::string saved);

/// Fails before the work of a check if what the options ask for could not be saved.
void prepare_check_outputs(const Options& options);

/// Saves the evidence of a check as the options ask, and tells for each result where it went.
std::vector<report::CheckReport::Handover> hand_over(const logic::Findings& findings, const lts::System& semantics,
                                                     const Options& options);

}  // namespace lockstep::cli
