#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "equivalence/subsets.hpp"
#include "notations/model.hpp"

namespace lockstep::testing {

using equivalence::delta;
using lts::Edge;
using lts::LabelId;

/// The states that the model may be in, given what has been seen.
using Belief = equivalence::Subsets::Id;

/// A model as a tester sees it: what it allows after each trace of inputs, outputs and silences.
class Specification {
  public:
    /// `outputs` is as for ioco. Throws `InputError` for a label without a direction, and `Stopped` at a limit.
    Specification(const notations::Model& model, const std::set<std::string>& outputs, Budget& budget,
                  Diagnostics& diagnostics);

    Belief start() const { return start_; }
    std::optional<Belief> after(Belief belief, LabelId label);

    /// Whether the model is surely silent, so that an input cannot cross an output.
    bool is_at_rest(Belief belief) { return after(belief, delta) == belief; }

    /// At rest the inputs, and otherwise the outputs and `delta`, with the beliefs that they lead to.
    std::vector<Edge> moves(Belief belief);

    using MoveTest = std::function<bool(Belief, Edge)>;

    /// Shortest ways from one belief, whose node is the first.
    struct Ways {
        struct Node {
            std::size_t parent;
            Edge move;
        };

        std::vector<Node> nodes;
        std::optional<std::vector<Edge>> found;  // the one that ends with a wanted move

        std::vector<Edge> by(std::size_t node, Edge last) const;
    };

    /// Searches along the usable moves, until one is wanted or `most_beliefs` have been left.
    Ways search(Belief from, const MoveTest& wanted, const MoveTest& usable = {}, std::size_t most_beliefs = SIZE_MAX);

    /// Calls `visit` with the number of each of the model's transitions that such a step may be.
    template <class Visit>
    void for_each_transition(Belief belief, LabelId label, const Visit& visit) const {
        for (const lts::StateId state : subsets_.members(belief)) {
            for (const Edge& edge : equivalence::edges_with(graph().edges(state), label)) {
                visit(number_of(edge));
            }
        }
    }

    const equivalence::JointLabels& labels() const { return labels_; }
    const lts::Graph& graph() const { return system_.graph(); }
    std::uint64_t number_of(const Edge& edge) const { return &edge - graph().edges(0).data(); }
    bool is_input(LabelId label) const { return label != delta && labels_.directions[label] == lts::Direction::input; }

    /// As in a trace, and as in the adapter protocol.
    std::string text(LabelId label) const { return label == delta ? "delta" : labels_.alphabet[label].text; }
    std::string_view line(LabelId label) const { return lts::unmarked(labels_.alphabet[label]); }

    /// The input or output that a line of the protocol names.
    std::optional<LabelId> find(std::string_view line, lts::Direction direction) const;

  private:
    equivalence::JointLabels labels_;
    equivalence::Unfolding system_;
    equivalence::Subsets subsets_;
    Belief start_;
    std::vector<std::uint32_t> seen_in_;  // for each belief, the last search that met it
    std::uint32_t searches_ = 0;
};

}  // namespace lockstep::testing
