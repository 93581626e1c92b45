#pragma once

#include <optional>
#include <set>
#include <vector>

#include "notations/machine/interpreter/enabling.hpp"

namespace lockstep::machine::direct {

/// Runs the actions of one firing, as "Firing" in docs/semantics.md says. Throws `data::Fault`.
class Actions {
  public:
    /// Timers and guesses go straight into `after`.
    Actions(const Chart& chart, const Snapshot& before, Snapshot& after, Semantics::Resolve resolve, Choices& choices)
        : active(before.cs.begin(), before.cs.end()),
          chart_(chart),
          before_(before),
          after_(after),
          resolve_(resolve),
          choices_(choices) {}

    /// `offer` is the action that sends in a rendezvous, which has had its effect.
    void run(const std::vector<Action>& actions, StateId owner, const Locals& locals = {},
             std::optional<std::size_t> offer = {});

    /// `AV` with the writes.
    data::Cells values();

    std::set<StateId> active;
    Generated gen;

  private:
    enum class Relation : std::uint8_t { together, in_order, racing };

    struct Write {
        StateId owner = 0;
        std::size_t first = 0;
        data::Cells cells;
        std::optional<bool> is_done;  // decided when it matters, or else n racing writes would have 2^n outcomes

        bool covers(std::size_t cell) const { return cell >= first && cell < first + cells.size(); }
    };

    void run(const Action& action, StateId owner, const data::Valuation& valuation);
    void assign(const Action& action, StateId owner, const data::Valuation& valuation);
    void start(const Action& action);
    Relation relation(StateId a, StateId b) const;
    bool races_with_earlier(std::size_t write);
    bool is_done(std::size_t write);
    data::Value read(std::size_t cell, data::Moment moment, StateId owner);

    const Chart& chart_;
    const Snapshot& before_;
    Snapshot& after_;
    Semantics::Resolve resolve_;
    Choices& choices_;
    std::vector<Write> writes_;
};

}  // namespace lockstep::machine::direct
