#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "kernel/model.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine {

/// With `inputs = several`, the input that hands over those that were collected.
constexpr std::string_view react_label = "react";

/// The variables and labels of a complete chart, on which its interpreter and its lowering agree.
struct Vocabulary {
    /// Throws `InputError` if there are too many labels.
    explicit Vocabulary(const Chart& chart);

    /// The cells of the chart's variables, then the selectors, and then `stable`, `error` and `guessed`.
    std::vector<data::Variable> variables;

    /// For an exclusive state or a choice with several children, the variable that tells which is active. It is 0 while
    /// the state is not. For an exclusive state it is the child's place; for a choice 0 if all are, and else one more.
    std::map<StateId, std::size_t> selectors;
    std::size_t stable = 0;
    std::size_t error = 0;
    std::optional<std::size_t> guessed;

    /// One for each family of inputs or outputs, and those below. A datum that is no scalar has an enumeration of its
    /// values, in the order of `data::all_values`.
    std::vector<kernel::Action> actions;
    std::map<EventId, std::size_t> action_of;
    std::size_t tau = 0;
    std::optional<std::size_t> elapse;
    std::optional<std::size_t> react;

    /// The plain condition for a state to be active.
    data::Expr is_active(const Chart& chart, StateId state) const;

    /// The same for a child, where its parent is.
    data::Expr is_selected(const Chart& chart, StateId child) const;

    lts::Traits traits(const std::shared_ptr<const Chart>& chart) const;
};

}  // namespace lockstep::machine
