#pragma once

#include <vector>

#include "motion/advice/advice.hpp"
#include "view/motion/gauges.hpp"

namespace lockstep::view {

/// A `Checks` of web/src/api/motion.ts.
Json motion_checks(const Gauges& gauges, const Origin& origin, const motion::Findings& findings,
                   const std::vector<motion::Violation>& violations, const motion::Idleness& idleness);

/// An `Overview` with the plots of these targets. At a limit of the budget the others are left out, and it says so.
Json motion_overview(const Gauges& gauges, const std::vector<motion::Target>& targets,
                     const std::vector<motion::Violation>& violations, Budget& budget);

}  // namespace lockstep::view
