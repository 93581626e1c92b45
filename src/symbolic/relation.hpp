#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel/model.hpp"
#include "lts/relabelling.hpp"
#include "lts/system.hpp"
#include "symbolic/terms.hpp"

namespace lockstep::symbolic {

struct Update {
    std::size_t cell = 0;
    Term value = Terms::falsity;  // Boolean if the cell is, and in its range
};

/// A family of transitions: one for each choice of the inputs, within their ranges, with which the guard holds.
struct Step {
    /// A command that runs to its end, commands that fail, or the sending of the first pending output.
    enum class Kind : std::uint8_t { command, failure, send };

    Kind kind = Kind::command;
    lts::RuleId rule = lts::no_rule;  // of a command
    std::vector<std::size_t> inputs;  // variables that are not cells: arguments and choices
    Term guard = Terms::truth;
    Term label = Terms::falsity;  // its number in the relation's signature
    std::vector<Update> updates;  // by rising cell. They happen at once, and the other cells keep their values
};

/// The transition relation of a kernel model, from one symbolic run of each command.
///
/// A state is the values of the cells, which are the first variables of `terms`: those of the model, and then a place
/// for each pending output, with the model's number for its label plus one, or zero. That is also how a state of
/// `kernel::interpret` reads. A variable that nothing assigns is a constant.
struct Relation {
    explicit Relation(const kernel::Model& model, const lts::Relabelling& relabelling = {});

    Terms terms;
    lts::Signature signature;  // with the labels as they are after relabelling
    std::vector<Value> initial;
    std::size_t first_pending = 0;
    std::vector<Step> steps;

    /// For each of the signature's rules where it is enabled, and for each mark where it is met, with some inputs.
    std::vector<Term> rules;
    std::vector<Term> marks;

    std::size_t cells() const { return initial.size(); }

    /// A plain expression over the model's variables.
    Term condition(const data::Expr& expr);

    /// Whether the step's label is among those whose flag is set.
    Term has_label(const Step& step, std::span<const std::uint8_t> flags);

    /// Whether the step is taken and is more than an ignored input. A deadlock is a state in which that is so for no
    /// step and no inputs, and that `has_failed` is false of.
    Term makes_progress(const Step& step);
    Term has_failed() const;

    /// Whether the step leads to another state.
    Term changes(const Step& step);
};

}  // namespace lockstep::symbolic
