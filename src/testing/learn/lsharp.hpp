#pragma once

#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "base/random.hpp"
#include "testing/learn/hypothesis.hpp"
#include "testing/learn/teacher.hpp"

namespace lockstep::testing::learn {

/// The L# algorithm of Vaandrager, Garhewal, Rot and Wißmann.
///
/// The *basis* is the nodes known to be different states. A transition out of it leads to a node of the *frontier*,
/// whose *candidates* are the states that it is not apart from. With none left, it joins the basis.
class LSharp {
  public:
    LSharp(Teacher& teacher, Random& random, Budget& budget);

    /// Asks until each transition has one candidate, and the machine that they make agrees with the whole tree.
    Hypothesis stabilise();

    /// The likeliest machine, without asking. An input that was never tried in a state has an arbitrary target.
    Hypothesis guess();

  private:
    struct Transition {
        State source;
        Input input;
        std::vector<State> candidates;
        bool is_in_basis = false;
    };

    Node node_of(const Transition& transition) const {
        return tree_.child(basis_[transition.source], transition.input);
    }
    void add_state(Node node);
    void update();
    Transition* next_open();
    std::vector<double> likelihoods(const Transition& transition) const;
    void identify(const Transition& transition);
    std::optional<Node> find_conflict(const Hypothesis& hypothesis) const;
    void resolve(const Hypothesis& hypothesis, Node conflict);

    Teacher& teacher_;
    const ObservationTree& tree_;
    Random& random_;
    Budget& budget_;
    std::vector<Node> basis_;
    std::vector<Transition> transitions_;  // by source, then input
    Node updated_ = 0;                     // the size of the tree that the candidates reflect
};

}  // namespace lockstep::testing::learn
