#pragma once

#include <map>
#include <set>
#include <vector>

#include "notations/machine/interpreter/enabling.hpp"

// `Steps` in docs/semantics.md: what the composition operators let fire together.

namespace lockstep::machine::direct {

struct Step {
    std::set<TransitionId> transitions;
    std::map<StateId, TransitionId> waiting;       // for a rendezvous further up, the one that still lacks a partner
    std::map<TransitionId, TransitionId> senders;  // of the receivers that have found theirs
};

std::vector<Step> steps_of_root(const Chart& chart, const Snapshot& snapshot, Enabling& enabling);

}  // namespace lockstep::machine::direct
