#pragma once

#include <cstdint>
#include <vector>

#include "logic/space.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic::temporal {

/// The label of a position that has no step: the first one, and those of a path that stays in a deadlock.
inline lts::LabelId no_step(const Space& space) { return space.graph.labels().size(); }

/// Whether the step with this label, or `no_step`, is the action.
bool is_taken(const ActionPattern& action, lts::LabelId label, const lts::Alphabet& labels);

/// The labels that meet a condition on actions.
Flags labels_of(const Formula& actions, const lts::Alphabet& labels);

/// Numbers the labels, and `no_step`, so that two get the same number if the formulas' actions cannot tell them apart.
std::vector<std::uint32_t> label_classes(const std::vector<const Formula*>& formulas, const lts::Alphabet& labels);

/// Where a formula without temporal operators holds, as a table.
class Condition {
  public:
    Condition(const Formula& formula, const Space& space);

    /// At the position in a known state that is reached by this label.
    bool holds(lts::LabelId label, lts::StateId state) const { return rows_[row_of_[label]][state] != 0; }

  private:
    std::vector<std::uint32_t> row_of_;
    std::vector<Flags> rows_;
};

}  // namespace lockstep::logic::temporal
