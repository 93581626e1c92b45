#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "notations/machine/lower/candidates.hpp"

namespace lockstep::machine::lowering {

/// Finds the offers that a transition competes with: their scopes overlap, and their sources can be active together.
/// Long lists share their beginnings, so the conditions for all n transitions of a state have a size of O(n).
class Rivals {
  public:
    /// Only the offers for which `counts` holds are rivals.
    Rivals(Snapshot& snapshot, std::span<const Offer> offers, const std::function<bool(const Offer&)>& counts);

    /// Whether a rival of a higher rank is a candidate.
    Expr stronger_than(TransitionId id);

    /// Those of the same rank that are written earlier.
    std::optional<Offer::Tie> tied_with(TransitionId id);

    /// For the transition's source and each below it: whether a transition that is picked first is a candidate there.
    using Blockers = std::multimap<StateId, Expr>;

    /// With `selection = document`. Those from further out count as at the transition's own source.
    Blockers picked_before(TransitionId id);

  private:
    struct Member {
        TransitionId transition = 0;
        Expr is_candidate;
    };

    /// The offers of one source and scope, in the order of `precedes`.
    struct Group {
        std::vector<Member> members;
        std::map<std::size_t, std::vector<Expr>> any_from;  // [i][n]: whether one of n from number i on is a candidate
    };

    /// By falling rank, and then as they are written.
    bool precedes(TransitionId a, TransitionId b) const;
    void for_each_group(TransitionId id, const std::function<void(Group&)>& visit);
    static std::size_t count_while(const Group& group, const std::function<bool(TransitionId)>& holds);
    std::size_t count_stronger(const Group& group, TransitionId id) const;
    Expr any_in(Group& group, std::size_t first, std::size_t end);

    const Context& context_;
    Coder& coder_;
    std::map<std::pair<StateId, StateId>, Group> groups_;
};

}  // namespace lockstep::machine::lowering
