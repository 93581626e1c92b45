#pragma once

#include <vector>

#include "cli/commands.hpp"
#include "report/check_report.hpp"

namespace lockstep::cli {

/// Fails before the work of a check if what the options ask for could not be saved.
void prepare_check_outputs(const Options& options);

/// Saves the evidence of a check as the options ask, and tells for each result where it went.
std::vector<report::CheckReport::Handover> hand_over(const logic::Findings& findings, const lts::System& semantics,
                                                     const Options& options);

}  // namespace lockstep::cli
