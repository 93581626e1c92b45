#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "explore/outbox.hpp"
#include "explore/search.hpp"

namespace lockstep::explore {

/// Of several equally good states the search always takes the least, whichever thread or rank met it.
inline void keep_least(lts::State& least, lts::StateView state) {
    if (!state.empty() && (least.empty() || std::ranges::lexicographical_compare(state, least))) {
        least.assign(state.begin(), state.end());
    }
}

/// What one thread of a search has for itself.
struct alignas(64) Search::Worker {
    lts::Stepper stepper;
    lts::Steps steps;
    Outbox outbox;
    Insertion insertion;
    std::vector<lts::Predicate> predicates;  // for each goal that is no deadlock
    std::vector<lts::State> sighted;         // for each goal, the least state seen; empty if none
    std::vector<std::uint8_t> holds;
    std::vector<Word> rules_used;  // a bit for each
    std::uint64_t transitions = 0;

    void expand(std::span<const Word> batch) {
        steps.clear();
        stepper(batch, steps);
    }
};

}  // namespace lockstep::explore
