#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "explore/layout.hpp"
#include "explore/program.hpp"
#include "kernel/model.hpp"
#include "lts/steps.hpp"

namespace lockstep::explore {

/// One stage in finding successors. It keeps the states of a batch that pass its guard and runs its body on those
/// alone. The results are steps, or else the batch for each of the `next` stages. So work follows what is enabled.
struct Stage {
    Program guard;                     // has one output, a truth value
    Program body;                      // has an output for each written word, and then the label if that varies
    std::vector<std::size_t> written;  // words of the state
    std::optional<lts::LabelId> label;
    lts::RuleId rule = lts::no_rule;
    std::vector<Stage> next;
};

/// The stages that together give all steps of the model.
std::vector<Stage> plan_steps(const kernel::Model& model, const Layout& layout);

/// A program whose one output is the truth of a Boolean expression.
Program plan_condition(const data::Expr& condition, const Layout& layout);

}  // namespace lockstep::explore
