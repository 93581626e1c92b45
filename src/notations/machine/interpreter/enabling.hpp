#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "notations/machine/interpreter/choices.hpp"
#include "notations/machine/interpreter/terms.hpp"

// "Which transitions can fire" in docs/semantics.md, as far as the candidates.

namespace lockstep::machine::direct {

using Locals = std::map<data::Value, data::Cells>;

/// Nothing if it depends on something unknown. Throws `data::Fault`.
std::optional<bool> decide(const Condition& condition, const data::Valuation& valuation);

/// The cells of the values that an action assigns or sends. Throws `data::Fault`.
data::Cells values_of(const Action& action, const data::Valuation& valuation);

inline bool receives(const Transition& transition) { return transition.meeting && transition.meeting->receives(); }

/// What is enabled in one snapshot. An unknown guard is guessed only when the answer is needed, since guessing them
/// all would give the same steps many times over.
class Enabling {
  public:
    Enabling(const Chart& chart, const Snapshot& snapshot, Choices& choices);

    /// In the order in which their actions would run.
    const std::vector<TransitionId>& candidates() const { return candidates_; }

    /// Whether `en_cond` holds of a receiver with this sender's data.
    bool accepts(TransitionId receiver, TransitionId sender);

    /// The data of the trigger of a candidate, or of a receiver that accepts the sender. Throws `data::Fault` if
    /// firing it is an error.
    const Locals& data_of(TransitionId id, std::optional<TransitionId> sender) const;

    bool has_guessed() const { return has_guessed_; }

  private:
    struct Guard {
        Locals locals;
        std::optional<data::Fault> fault;
        std::map<Term::Op, std::optional<bool>> readings;
    };

    Terms terms_of(TransitionId id) const;
    data::Valuation valuation(bool from_old, const Locals& locals) const;
    Guard read_guard(TransitionId id, const Events& present);
    bool en_cond(TransitionId id, Guard& guard);
    bool is_enabled(TransitionId id);
    void select_by_operators();
    void select_by_document();

    const Chart& chart_;
    const Snapshot& snapshot_;
    Choices& choices_;

    /// Those of which all holds but perhaps `en_cond`. The highest priority is first, and then the innermost source.
    std::vector<TransitionId> ready_;
    std::map<TransitionId, std::vector<data::Value>> priorities_;
    std::map<TransitionId, Guard> guards_;
    std::map<std::pair<TransitionId, TransitionId>, Guard> receptions_;
    std::vector<TransitionId> candidates_;
    bool has_guessed_ = false;
};

}  // namespace lockstep::machine::direct
