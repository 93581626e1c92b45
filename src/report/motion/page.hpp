#pragma once

#include <string>

#include "motion/advice/advice.hpp"

namespace lockstep::report {

/// What `check` has found, as one HTML page that needs no other file. At a limit of the budget the remaining plots
/// are left out, and the page says so.
std::string html_page(const motion::Model& model, const motion::Findings& findings, const motion::Advice& advice,
                      Budget& budget);

}  // namespace lockstep::report
