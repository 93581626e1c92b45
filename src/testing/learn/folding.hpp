#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "testing/learn/basis.hpp"
#include "testing/learn/hypothesis.hpp"

namespace lockstep::testing::learn {

/// What the tree suggests: the likeliest hypothesis on a basis, with every run laid over it.
///
/// A run *visits* each transition that it takes in the hypothesis, however it came there. The *suspects* of a
/// transition are the candidates that best explain what followed its visits, and its target is one of them. A node
/// whose reply is not that of its transition is a *conflict*, and what lies below it is left out.
class Folding {
  public:
    /// How many of the replies after a visit count as evidence.
    static constexpr int horizon = 6;

    Folding(const ObservationTree& tree, const Basis& basis) : tree_(tree), basis_(basis) { rebuild(); }

    /// Takes in the new nodes of the tree.
    void extend();

    /// Starts again from the root. Needed after each update of the basis.
    void rebuild();

    /// Judges the transition by all that is known now, unless that was done before. Tells whether its target changed.
    bool review(Transition transition);

    const Hypothesis& hypothesis() const { return hypothesis_; }
    std::optional<Node> nearest_conflict() const;

    /// `no_state` from a conflict on.
    State state_of(Node node) const { return places_[node].state; }
    const std::vector<State>& suspects(Transition transition) const { return evidence_[index(transition)].suspects; }

    /// A weight for each of the states, as the target of a transition with this source, input and reply.
    std::vector<double> likelihoods(Transition transition, Reply reply, std::span<const State> states) const;

  private:
    using Index = std::uint32_t;  // of a transition
    static constexpr Index no_index = UINT32_MAX;

    struct Evidence {
        std::vector<Node> visits;  // the nodes that they lead to, in ascending order
        std::vector<State> suspects;
        std::size_t disproven = 0;  // how many states were no candidates at the last rebuild
        bool is_stale = false;
        Node reviewed = 0;  // the size of the tree at the time
    };
    struct Place {
        State state = no_state;
        Index visited = no_index;
    };

    Index index(Transition transition) const { return transition.source * tree_.inputs() + transition.input; }
    Transition transition_at(Index index) const { return {index / tree_.inputs(), index % tree_.inputs()}; }
    void drop_disproven(Transition transition);
    void mark_stale(Index index);
    void mark_above(Node node);
    void unfold(Node from);
    void fold();
    void fold_node(Node node);
    void settle();
    double misfit(Node node, State state, int depth) const;
    double misfit(const Evidence& evidence, State target, double enough) const;
    bool judge(Transition transition);

    const ObservationTree& tree_;
    const Basis& basis_;
    Hypothesis hypothesis_;
    std::vector<Evidence> evidence_;
    std::vector<Index> stale_;                 // the transitions whose evidence has changed since they were judged
    std::vector<Place> places_{{.state = 0}};  // by node
    std::vector<Node> conflicts_;
    Node folded_ = 1;  // the nodes before this one have their place
};

}  // namespace lockstep::testing::learn
