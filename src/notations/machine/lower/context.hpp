#pragma once

#include <map>
#include <vector>

#include "notations/machine/lower/marks.hpp"
#include "notations/machine/lower/storage.hpp"

namespace lockstep::machine::lowering {

/// What all commands of a machine are made from.
struct Context {
    Context(const Chart& whole, const Vocabulary& words);

    const Chart& chart;
    const Semantics& semantics;
    const Vocabulary& vocabulary;
    kernel::Model model;
    EventCode code;
    Storage storage;
    Marks marks;

    std::vector<std::vector<data::Value>> ranks;  // for each transition

    /// The transitions that need an event to be sensed, under the events that they need; the others under none.
    std::map<std::optional<EventId>, std::vector<TransitionId>> by_trigger;

    /// No micro-step generates more events.
    std::size_t most_generated = 0;

    Expr variable(std::size_t number) const { return data::reference(model.variables, number); }

    /// Whether the two can be active at once.
    bool can_coexist(StateId a, StateId b) const;

    /// Whether one's scope is or holds the other's.
    bool overlap(TransitionId a, TransitionId b) const;
};

}  // namespace lockstep::machine::lowering
