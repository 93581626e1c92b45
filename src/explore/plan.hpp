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
    Program guard;               // has one output, a truth value
    std::vector<Match> matches;  // the same, where it is just matches on the state

    /// Its outputs are the written words, the words of marks that it may meet, then whether it failed if it can, and
    /// last the label if that varies.
    Program body;
    std::vector<std::size_t> written;  // words of the state
    std::vector<std::size_t> marked;   // words of `Steps::marks`
    bool can_fail = false;
    std::optional<lts::LabelId> label;

    std::vector<std::pair<std::size_t, Word>> sure_marks;  // a word of marks, and the bits that it always meets
    lts::RuleId rule = lts::no_rule;

    /// It is run for each of these. Both programs read them as further words of the state.
    std::vector<data::Cells> arguments{{}};

    /// Whether one of its steps, other than to the error state, may also be found in another way.
    bool may_repeat = false;
    std::vector<Stage> next;
};

/// The stages that together give all steps of the model.
std::vector<Stage> plan_steps(const kernel::Model& model, const Layout& layout);

/// A program whose one output is the truth of a Boolean expression.
Program plan_condition(const data::Expr& condition, const Layout& layout);

}  // namespace lockstep::explore
