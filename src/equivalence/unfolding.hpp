#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "equivalence/endless.hpp"
#include "equivalence/graphs.hpp"
#include "explore/search.hpp"
#include "notations/model.hpp"

namespace lockstep::equivalence {

/// The state spaces of the models side by side, in their joint labels. Throws `Stopped` at a limit.
Rooted whole_graph(const std::vector<const notations::Model*>& models, const JointLabels& labels, Budget& budget);

/// A state space whose edges are worked out on demand.
class EdgeSource {
  public:
    virtual ~EdgeSource() = default;

    /// Sorted by label. The span lasts until the next call.
    virtual std::span<const Edge> edges(StateId state) = 0;
};

/// A state space that is explored only as deep as it is asked about.
class Unfolding final : public EdgeSource {
  public:
    /// The model is number `index` of those that the labels were joined from.
    Unfolding(const notations::Model& model, const JointLabels& labels, std::size_t index, Budget& budget);
    Unfolding(Graph finished, Budget& budget) : graph_(std::move(finished)), budget_(budget) {}

    std::span<const Edge> edges(StateId state) override {
        while (state >= graph_.expanded()) [[unlikely]] {
            deepen();
        }
        return graph_.edges(state);
    }

    /// What is known so far.
    const Graph& graph() const { return graph_; }

    /// Whether the state can take internal steps for ever.
    bool diverges(StateId state);

  private:
    void deepen();

    Graph graph_;
    Budget& budget_;
    std::unique_ptr<explore::Search> search_;
    std::span<const LabelId> new_label_;
    EndlessPaths divergence_;
};

}  // namespace lockstep::equivalence
