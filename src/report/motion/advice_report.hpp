#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "motion/advice/advice.hpp"
#include "motion/check/grouping.hpp"
#include "report/json.hpp"

namespace lockstep::report {

/// A warning at each idle restriction, and one if the search for them was cut short.
std::vector<Diagnostic> warnings_of(const motion::Model& model, const motion::Idleness& idleness);

/// Each gets the repair of its first limit as its hint, if there is one.
std::vector<motion::Violation> with_hints(std::vector<motion::Violation> violations, const motion::Model& model,
                                          const motion::Advice& advice);

/// `never_active`, `always_masked`, `undecided_restrictions` and `repairs`.
Json to_json(const motion::Model& model, const motion::Advice& advice);

}  // namespace lockstep::report
