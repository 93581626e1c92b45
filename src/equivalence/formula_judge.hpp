#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "equivalence/distinction.hpp"
#include "equivalence/labels.hpp"
#include "lts/system.hpp"

namespace lockstep::equivalence {

/// Spells formulas for two systems, and evaluates them as `check` would.
class FormulaJudge {
  public:
    /// The systems are the models' own, after relabelling.
    FormulaJudge(std::array<std::shared_ptr<const lts::System>, 2> systems, bool marks_count, const JointLabels& labels,
                 Budget& budget);

    std::optional<std::string> spell(const Distinction& formula);

    /// Whether the text holds in the first system and fails in the second.
    bool tells_apart(const std::string& text) const;

  private:
    std::string spell_label(LabelId label) const;

    std::array<std::shared_ptr<const lts::System>, 2> systems_;
    JointLabels own_labels_;  // joined from those of the two systems
    const JointLabels& labels_;
    Budget& budget_;
    std::map<LabelId, std::string> spelled_;
};

}  // namespace lockstep::equivalence
