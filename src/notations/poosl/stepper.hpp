#pragma once

#include "lts/system.hpp"
#include "notations/poosl/labels.hpp"
#include "notations/poosl/machine.hpp"

namespace lockstep::poosl {

/// For each point and each of its edges, the rule that its visible steps are reported under.
using Rules = std::vector<std::vector<lts::RuleId>>;

/// The steps of a program: those of one thread, alone or with the environment, and those of a sender with a receiver.
/// The arguments must outlive the stepper.
lts::Stepper make_stepper(const Program& program, const Layout& layout, const Labels& labels, const Rules& rules,
                          std::size_t width);

}  // namespace lockstep::poosl
