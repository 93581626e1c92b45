#pragma once

#include <memory>

#include "lts/system.hpp"
#include "notations/machine/chart.hpp"
#include "notations/machine/interpreter/snapshot.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {

/// What `interpret` returns, for those who draw a machine.
class DirectSystem : public lts::System {
  public:
    struct Firing {
        lts::Move move;
        std::vector<TransitionId> transitions;
    };

    /// The steps out of a state, in the stepper's order, each with all the transitions that it fires.
    virtual std::vector<Firing> firings(lts::StateView state) const = 0;
    virtual const direct::Snapshot& snapshot_of(lts::StateView state) const = 0;
};

/// The formal semantics of a complete chart, as docs/semantics.md gives it. Rule i is transition i, and a step's rule
/// is the first that it fires. Throws `InputError` for an error at the beginning.
std::unique_ptr<lts::System> interpret(std::shared_ptr<const Chart> chart,
                                       std::shared_ptr<const Vocabulary> vocabulary);

}  // namespace lockstep::machine
