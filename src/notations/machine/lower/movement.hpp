#pragma once

#include <map>
#include <vector>

#include "notations/machine/lower/snapshot.hpp"

namespace lockstep::machine::lowering {

/// For some states or transitions a condition. It is false of the others.
using Flags = std::map<std::size_t, Expr>;

Expr flag_of(const Flags& flags, std::size_t key);

/// How a firing changes the active states. It looks only at the states that the transitions can touch.
class Movement {
  public:
    /// Writes the code that records history. At the beginning the root is entered.
    Movement(Snapshot& snapshot, const Flags& fires);

    Flags exits;
    Flags entries;
    Flags defaults;  // the states, history states too, whose initial transitions are used

    /// Assigns the selectors.
    void assign() const;

  private:
    using Reasons = std::map<StateId, std::vector<Expr>>;

    void find_exits(const Flags& fires);
    void record_history();
    void aim(StateId scope, const std::vector<StateId>& targets, const Expr& condition);
    void restore(const Storage::History& history, StateId state, bool is_deep, const Expr& condition);
    void enter(StateId id);

    Snapshot& snapshot_;
    const Context& context_;
    const Chart& chart_;
    Coder& coder_;
    Reasons decided_;   // for the operands of a choice
    Reasons aimed_at_;  // also has the scopes, without a reason
    Reasons aimed_into_;
};

}  // namespace lockstep::machine::lowering
