#pragma once

#include <cstdint>
#include <optional>

#include "symbolic/bdd/saturation.hpp"
#include "symbolic/bdd/steps.hpp"

namespace lockstep::symbolic::bdd {

/// The reachable states of a relation. They leave the tag open.
class Space {
  public:
    Space(Relation& relation, Budget& budget);

    Encoding& encoding() { return encoding_; }
    Relation& relation() { return encoding_.relation(); }
    Steps& steps() { return steps_; }
    const Bdd& initial() const { return initial_; }

    /// Goes on until all states are found, or about this much more work is done.
    void advance(std::uint64_t work);
    void finish();
    bool is_complete() const { return !saturation_; }

    /// Where no step makes progress, and none has failed.
    Condition deadlock();

    // For a complete space.

    const Bdd& states() const { return states_; }

    /// The states that have a step with one of the labels.
    Bdd enabling(const Flags& labels);

    /// The states that have no step at all.
    const Bdd& ends();

    /// Those of the states that have exactly one transition with one of the labels.
    Bdd with_one_step(const Bdd& states, const Flags& labels);

  private:
    void complete(const Bdd& idle);
    Bdd is_idle();

    Encoding encoding_;
    Steps steps_;
    Bdd initial_;
    std::optional<Saturation> saturation_;
    Bdd states_;
    std::optional<Bdd> ends_;
};

}  // namespace lockstep::symbolic::bdd
