#pragma once

#include <map>
#include <vector>

#include "logic/temporal/tableau.hpp"
#include "symbolic/smt/wiring.hpp"

namespace lockstep::symbolic::smt {

/// Latches that watch a model's run for a violation of an LTL formula: a tableau for its negation. At each moment
/// inputs guess which subformulas hold at the next, and the monitor dies if an earlier guess proves wrong.
class Monitor {
  public:
    /// May throw `NotTaken`.
    Monitor(Wiring& wiring, const logic::temporal::Claim& claim);

    /// Whether a violation can need an endless path to show.
    bool needs_cycles() const { return tableau_.needs_cycles(); }

    /// The run so far violates the formula however it goes on. Staying in a deadlock is not counted as a step.
    Goal finite_violation();

    /// A fair path that violates the formula, as a run that returns to a state which it has saved (Biere, Artho and
    /// Schuppan). With n steps before it repeats, it is at the goal after n or n + 1.
    struct Lasso {
        Goal goal;    // the step taken now closes the loop
        Term inside;  // the loop has begun
    };
    Lasso lasso();

    /// A gate that can be true again and again just if there is such a path.
    Term recurring();

  private:
    using Formula = logic::temporal::Formula;
    using Tableau = logic::temporal::Tableau;

    struct Part {
        Term now = Terms::falsity;
        Term at_rest = Terms::falsity;  // in a deadlock, staying there shows it after a while
    };

    Part translate(Tableau::Id id);
    Part translate(const Tableau::Node& node);
    Part promise(Term guess, Part part);
    Term condition(const Formula& formula, bool has_step);
    Term remembered(Term next, bool initial = false);

    Wiring& wiring_;
    Circuit& circuit_;
    Terms& gates_;
    Tableau tableau_;
    std::map<Tableau::Id, Part> parts_;
    std::map<Term, Term> actions_{{Terms::falsity, Terms::falsity}};  // the latch that keeps a gate about the step
    std::vector<Term> memory_;
    std::vector<Term> duties_;     // true at each moment, or the monitor dies
    std::vector<Term> settled_;    // all true if no guess is left to be borne out
    std::vector<Term> accepting_;  // each must be true again and again
    Term is_sound_ = Terms::truth;
    Term goes_on_ = Terms::truth;
};

}  // namespace lockstep::symbolic::smt
