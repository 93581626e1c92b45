#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "equivalence/endless.hpp"
#include "equivalence/subsets.hpp"
#include "lts/clock.hpp"
#include "notations/model.hpp"
#include "testing/measure.hpp"
#include "testing/visited_states.hpp"

namespace lockstep::testing {

using equivalence::delta;
using lts::Edge;
using lts::LabelId;

/// The states that the model may be in, given what has been seen.
using Belief = equivalence::Subsets::Id;

/// Labels, each with the belief that it leads to.
using Way = std::vector<Edge>;

/// The finest measure that the model has without its state space.
Measure measure_on_text(const notations::Model& model);

/// A model as a tester sees it: what it allows after each trace of inputs, outputs and silences. A cycle of internal
/// steps counts as one state, since from outside it is silence.
class Specification {
  public:
    struct Setting {
        std::set<std::string> outputs;  // as for ioco
        bool synced = true;
        bool stored = true;  // as a whole, unless it is too large; otherwise only what is visited
    };

    /// Throws `InputError` for a label without a direction, and `Stopped` at a limit.
    Specification(const notations::Model& model, const Setting& setting, Budget& budget, Diagnostics& diagnostics);

    static constexpr Belief start = 0;
    std::optional<Belief> after(Belief belief, LabelId label);
    Belief united(std::span<const Belief> beliefs);
    std::span<const lts::StateId> members(Belief belief) const { return subsets_->members(belief); }

    /// Whether the model is surely silent, so that an input cannot cross an output.
    bool is_at_rest(Belief belief) { return after(belief, delta) == belief; }

    /// Whether silence may never come: outputs can go on for ever, and there is no `#sync` to end them.
    bool is_restless(Belief belief);

    /// The outputs, and `delta` if the model can be silent.
    std::vector<Edge> observations(Belief belief);

    /// What a test can do next: at rest the inputs, and otherwise the observations. A restless belief also has the
    /// inputs that stay allowed whatever outputs they cross.
    std::vector<Edge> moves(Belief belief);

    /// All the ways to rest, or nothing if there are more than `most`, or if one has no end in sight.
    std::optional<std::vector<Way>> answers(Belief belief, std::size_t most);

    /// Null unless the model is stored.
    const lts::Graph* graph() const { return whole_ ? &whole_->graph() : nullptr; }

    /// Why it is not, if it was to be.
    const std::optional<std::string>& too_large() const { return too_large_; }

    /// Throws `Stopped` in that case. `need` names what cannot do without.
    void require_stored(std::string_view need) const;

    /// Only if it is not.
    std::vector<data::Value> values(lts::StateId state) const { return visited_->values(state); }
    bool has_grown_large() const { return !whole_ && subsets_->size() > 1'000'000; }

    /// Drops what was visited. No belief but `start` keeps its meaning.
    void forget();

    const notations::Model& model() const { return model_; }
    bool is_synced() const { return synced_; }
    const equivalence::JointLabels& labels() const { return labels_; }
    bool is_input(LabelId label) const {
        return label < labels_.directions.size() && labels_.directions[label] == lts::Direction::input;
    }

    /// For a model with timers.
    const std::optional<lts::Clock>& clock() const { return clock_; }

    /// As in a trace, and as in the adapter protocol.
    std::string text(LabelId label) const { return label == delta ? "delta" : labels_.alphabet[label].text; }
    std::string_view line(LabelId label) const { return lts::unmarked(labels_.alphabet[label]); }

    /// The input or output that a line of the protocol names.
    std::optional<LabelId> find(std::string_view line, lts::Direction direction) const;

  private:
    void warn_of_machine(Diagnostics& diagnostics) const;
    std::vector<Edge> edges_of(Belief belief, lts::Direction direction);
    std::vector<Edge> inputs_that_may_cross(Belief belief);

    const notations::Model& model_;
    Budget& budget_;
    bool synced_;
    equivalence::JointLabels labels_;
    std::optional<lts::Clock> clock_;
    std::unique_ptr<equivalence::Unfolding> whole_;
    std::optional<std::string> too_large_;
    std::unique_ptr<VisitedStates> visited_;
    std::unique_ptr<equivalence::Subsets> subsets_;
    equivalence::EndlessPaths endless_outputs_;
};

}  // namespace lockstep::testing
