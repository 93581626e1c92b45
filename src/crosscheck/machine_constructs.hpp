#pragma once

#include <set>
#include <string>
#include <vector>

#include "notations/model.hpp"

// The constructs that a campaign on state machines counts: those of the chart, and those of its kernel model, which are
// what the generators see.

namespace lockstep::crosscheck {

std::vector<std::string> machine_constructs();

/// A kind of composite state directly in another, and a kind of statement in a branch.
std::vector<std::string> machine_pairs();

/// Adds those of both lists that the model has.
void note_machine(const notations::Model& model, std::set<std::string>& seen);

}  // namespace lockstep::crosscheck
