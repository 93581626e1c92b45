#pragma once

#include <optional>

#include "base/budget.hpp"
#include "base/random.hpp"
#include "testing/learn/basis.hpp"
#include "testing/learn/folding.hpp"
#include "testing/learn/hypothesis.hpp"
#include "testing/learn/teacher.hpp"

namespace lockstep::testing::learn {

/// The L# algorithm of Vaandrager, Garhewal, Rot and Wißmann, with one change. States are proven to differ as there,
/// but the target of a transition is taken from the `Folding`, so it can be found out in the middle of any run.
/// L#'s own questions, which each need a reset and the way to a state, are kept for when that leads to a conflict.
class LSharp {
  public:
    LSharp(Teacher& teacher, Random& random, Budget& budget);

    /// Asks until each transition has one suspect, and the machine that they make agrees with the whole tree.
    Hypothesis stabilise();

    /// The likeliest machine, without asking.
    Hypothesis guess();

  private:
    struct Probe {
        Transition transition;
        Node start;
        Word way;  // from there to the source of the transition
    };

    void update();
    bool is_open(Transition transition) const;
    std::optional<Probe> next_probe();
    bool run(const Probe& probe);
    void identify(Transition transition);
    void explain(Node conflict);
    void shorten(Node conflict);

    Teacher& teacher_;
    const ObservationTree& tree_;
    Random& random_;
    Budget& budget_;
    Basis basis_;
    Folding folding_;
    const Hypothesis& hypothesis_;
};

}  // namespace lockstep::testing::learn
