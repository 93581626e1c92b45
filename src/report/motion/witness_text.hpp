#pragma once

#include <string>

#include "lts/trace.hpp"
#include "motion/check/findings.hpp"
#include "report/json.hpp"

namespace lockstep::report {

/// The readings that matter in each step, in the user's units, and what they lead to. Each line is indented.
std::string describe(const motion::Witness& witness, motion::Pattern pattern, motion::Target target,
                     const motion::Model& model);

/// `restrictions`, `witness`, `before` and `closer`.
Json to_json(const motion::Witness& witness, const motion::Model& model);

/// The inputs that take a program there. They end with the `closer` readings, which take the place of the last
/// step if that would change their outcome. For a user's property they move each target that it names.
lts::Trace inputs_of(const motion::Witness& witness, motion::Target target, const motion::Model& model);

std::vector<std::string> restriction_names(const motion::Numbers& restrictions, const motion::Model& model);

}  // namespace lockstep::report
