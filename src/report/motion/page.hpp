#pragma once

#include <string>
#include <vector>

#include "motion/advice/advice.hpp"
#include "motion/check/grouping.hpp"

namespace lockstep::report {

/// What `check` has found, as one HTML page that needs no other file. At a limit of the budget the remaining plots
/// are left out, and the page says so.
std::string html_page(const motion::Model& model, const motion::Findings& findings,
                      const std::vector<motion::Violation>& violations, const motion::Idleness& idleness,
                      Budget& budget);

}  // namespace lockstep::report
