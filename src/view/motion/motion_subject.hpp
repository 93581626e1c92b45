#pragma once

#include <memory>
#include <string>
#include <vector>

#include "motion/advice/advice.hpp"
#include "view/motion/gauges.hpp"

namespace lockstep::view {

/// A `.motion` model, with the questions of web/src/api/motion.ts. Throws `InputError` and `Stopped`.
std::shared_ptr<Subject> open_motion(std::shared_ptr<const Origin> origin, Budget& budget);

/// What `check` has found, as one HTML file. At a limit of the budget the remaining plots are left out.
std::string motion_page(const Gauges& gauges, const Origin& origin, const motion::Findings& findings,
                        const std::vector<motion::Violation>& violations, const motion::Idleness& idleness,
                        Budget& budget);

}  // namespace lockstep::view
