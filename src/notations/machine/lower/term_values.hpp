#pragma once

#include <functional>
#include <map>

#include "notations/machine/lower/events.hpp"

namespace lockstep::machine::lowering {

/// Evaluates the values of parameters on a snapshot of expressions.
class TermValues {
  public:
    /// What the names in a term stand for.
    struct Leaves {
        std::function<Events(Term::Op)> events;
        std::function<Expr(Term::Op, StateId)> has_state;
        std::function<Expr(data::Moment)> guard;
        StateId source = 0;
    };

    TermValues(const Chart& chart, const EventCode& code, const EventAlgebra& algebra, Leaves leaves)
        : chart_(chart), code_(code), algebra_(algebra), leaves_(std::move(leaves)) {}

    Events events(const Term& term);
    Expr has_state(const Term& term, StateId state);
    Expr holds(const Term& term);

  private:
    Expr is_subset(const Term& part, const Term& whole);

    const Chart& chart_;
    const EventCode& code_;
    const EventAlgebra& algebra_;
    Leaves leaves_;
    std::map<const Term*, Expr> conditions_;  // of sets of states, which are asked for each state
};

/// The list of numbers that `pri` gives a transition.
std::vector<data::Value> rank_of(const Chart& chart, TransitionId transition);

}  // namespace lockstep::machine::lowering
