#pragma once

#include <cstddef>
#include <vector>

#include "testing/dialogue.hpp"
#include "testing/identifiers.hpp"

namespace lockstep::testing {

/// A specification as a minimal Mealy machine, whose states are the beliefs at rest, with equivalent ones merged.
class RestMachine {
  public:
    /// Throws `InputError` if a belief is restless.
    RestMachine(Specification& specification, Budget& budget);

    std::size_t states() const { return representatives_.size(); }
    lts::StateId state_of(Belief belief) const { return state_of_[belief]; }

    /// The belief that an input leads to, if the model has just one answer to it.
    std::optional<Belief> sure_outcome(Belief belief, LabelId input) const;

    std::vector<std::vector<Reaction>> reactions() const;

  private:
    Specification& specification_;
    std::vector<lts::StateId> state_of_;
    std::vector<Belief> representatives_;
};

}  // namespace lockstep::testing
