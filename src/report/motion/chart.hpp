#pragma once

#include <string>
#include <string_view>

#include "motion/advice/plots.hpp"

namespace lockstep::report {

/// Fit for the content of an element, and for an attribute in double quotes. Lines stay lines.
std::string html_text(std::string_view text);

/// A `figure` with an inline SVG. A mark links to `#v` and the number of its violation, from 1.
std::string figure_of(const motion::Plot& plot, motion::Target target, const motion::Model& model);

}  // namespace lockstep::report
