#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "motion/advice/advice.hpp"
#include "report/json.hpp"

namespace lockstep::report {

/// A warning at each idle restriction, and one if the search for them was cut short.
std::vector<Diagnostic> warnings_of(const motion::Model& model, const motion::Idleness& idleness);

/// One line, for the hint of the diagnostic that blames the limit.
std::string describe(const motion::Model& model, const motion::Repair& repair);

/// `never_active`, `always_masked`, `undecided_restrictions` and `repairs`.
Json to_json(const motion::Model& model, const motion::Advice& advice);

}  // namespace lockstep::report
