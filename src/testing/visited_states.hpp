#pragma once

#include <span>
#include <vector>

#include "equivalence/span_table.hpp"
#include "equivalence/unfolding.hpp"
#include "lts/system.hpp"

namespace lockstep::testing {

/// The part of a state space that has been asked about, state by state. State 0 is initial. The states on a
/// cycle of internal steps all have the edges that leave it, and no others.
class VisitedStates final : public equivalence::EdgeSource {
  public:
    VisitedStates(const lts::System& system, std::span<const lts::LabelId> new_label, Budget& budget);

    std::span<const lts::Edge> edges(lts::StateId state) override;
    lts::StateId number_of(lts::StateView state);
    std::size_t size() const { return states_.size(); }
    lts::StateView words(lts::StateId state) const { return states_[state]; }
    std::vector<data::Value> values(lts::StateId state) const { return system_.values(states_[state]); }

  private:
    std::vector<lts::Edge> steps_of(lts::StateId state);

    /// Expands all that internal steps reach from a state.
    void expand_region(lts::StateId first, std::vector<lts::Edge> first_steps);

    const lts::System& system_;
    std::span<const lts::LabelId> new_label_;
    Budget& budget_;
    lts::Walker walker_;
    equivalence::SpanTable<lts::Word> states_;
    equivalence::SpanTable<lts::Edge> edges_;
    BigArray<std::uint32_t> expanded_as_;  // each state's number in `edges_`, plus one
};

}  // namespace lockstep::testing
