#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "symbolic/bdd/reach.hpp"
#include "symbolic/bdd/steps.hpp"

namespace lockstep::symbolic::bdd {

/// The reachable states of a relation. They leave the tag open.
class Space {
  public:
    /// The work to start with, for turns that double in length.
    static constexpr std::uint64_t first_turn = 1 << 18;

    Space(Relation& relation, Budget& budget, std::optional<std::size_t> largest_gate = {});

    Encoding& encoding() { return encoding_; }
    Relation& relation() { return encoding_.relation(); }
    Steps& steps() { return steps_; }
    const Bdd& initial() const { return initial_; }

    /// Goes on until all states are found, or about this much more work is done.
    void advance(std::uint64_t work);
    void finish();
    bool is_complete() const { return !reach_; }

    /// As for `Reach`, while the space is not complete.
    bool wants_reordering() const { return reach_ && reach_->wants_reordering(); }
    void reorder() { reach_->reorder(); }

    // For sets of reachable states.

    /// All steps, for as long as no other set is asked about.
    const Moves& moves_from(const Bdd& states);
    Bdd satisfying(Term condition, const Bdd& states);

    /// Whether the condition holds in one of them with some inputs.
    bool occurs(Term condition, const Bdd& states);

    /// Those in which no step makes progress, and none has failed.
    Bdd deadlocked(const Bdd& states);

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
    void attend_to(const Bdd& states);
    Bdd is_idle();

    Encoding encoding_;
    Steps steps_;
    Bdd initial_;
    std::optional<Reach> reach_;
    Bdd states_;
    std::optional<Bdd> ends_;
    Confined<std::vector<Bdd>> without_progress_;
};

}  // namespace lockstep::symbolic::bdd
