#pragma once

#include <map>
#include <string>
#include <vector>

#include "notations/machine/chart.hpp"

namespace lockstep::generate {

/// Puts the triggers, guards and actions of a chart into words for people, in the manner of UML.
class ChartText {
  public:
    explicit ChartText(const machine::Chart& chart);

    /// `trigger [guard]` and the priority, each if there is one.
    std::string cause(const machine::Transition& transition);

    /// A line for each action. Those of a transition come after its `cause`, which names its data.
    std::vector<std::string> actions(const std::vector<machine::Action>& actions) const;

    /// `press[2]`
    std::string event(machine::EventId id) const;

  private:
    std::string trigger(const machine::Transition& transition);
    std::string condition(const machine::Condition& condition) const;

    /// In brackets if it binds less tightly than `level`.
    std::string text(const data::Expr& expr, int level = 0) const;
    std::string joined(const std::vector<data::Expr>& parts, const char* separator, int level) const;

    const machine::Chart& chart_;
    std::map<machine::EventId, std::uint64_t> delays_;
    std::map<data::Value, std::string> locals_;
    std::map<data::Value, const data::Variable*> scalars_;
};

}  // namespace lockstep::generate
