#pragma once

#include <map>
#include <vector>

#include "notations/machine/lower/movement.hpp"

namespace lockstep::machine::lowering {

/// Writes the actions of one firing, in their order. Each is written under its condition, and the values that later
/// ones may need are named outside it.
class Actor {
  public:
    explicit Actor(Snapshot& snapshot) : snapshot_(snapshot), context_(snapshot.context), coder_(snapshot.coder) {}

    void run(std::span<const Action> actions, StateId owner, const Expr& does,
             const std::map<data::Value, Flat>& locals = {});

    /// For the actions from here on.
    Expr is_active(StateId state);
    void set_active(StateId state, const Expr& condition) { active_[state] = coder_.hold(condition); }

    /// `gen`, `raised` or `sent`.
    Events generated(Term::Op which) const;

  private:
    struct Write {
        const Action* action;
        StateId owner;
        Expr is_done;
        Expr value;
    };

    enum class Relation : std::uint8_t { together, in_order, racing };

    Relation relation(StateId a, StateId b) const;
    Expr read(std::size_t cell, data::Moment moment, StateId owner);
    void fail_if(const Expr& does, const Expr& fault, const Action& action, const char* message);
    Expr decide(const Action& action, const Expr& does, const data::Substitution& leaves);
    void assign(const Action& action, StateId owner, const Expr& does, const data::Substitution& leaves);
    Expr settle_race(const Action& action, StateId owner, const Expr& does, const data::Places& places);
    void generate(const Action& action, const Expr& does, const data::Substitution& leaves);
    void set_timer(const Action& action, const Expr& does);

    Snapshot& snapshot_;
    Context& context_;
    Coder& coder_;
    Flags active_;
    std::map<std::size_t, std::vector<Write>> writes_;  // for each cell
    std::vector<std::pair<Action::Kind, Item>> generated_;
};

}  // namespace lockstep::machine::lowering
