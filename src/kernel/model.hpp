#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"
#include "data/type.hpp"
#include "lts/alphabet.hpp"
#include "lts/system.hpp"

namespace lockstep::kernel {

/// A family of labels, one for each choice of arguments.
struct Action {
    std::string name;
    lts::Direction direction = lts::Direction::input;
    std::vector<data::TypePtr> parameters;
};

struct Statement;
using Block = std::vector<Statement>;

/// The value is in the variable's range.
struct Assign {
    std::size_t variable = 0;
    data::Expr value;
};

/// Gives a local its value. No other statement of the command sets it, and it is read only after this one, in the same
/// block or in blocks within that.
struct Let {
    std::size_t local = 0;
    data::Expr value;
};

/// Like `Let`, with the number of any one option that holds: each gives a step. If none does, with their count.
/// A program takes the first.
struct Choose {
    std::size_t local = 0;
    std::vector<data::Expr> options;
};

/// Ends the body and drops what it did. The step leads to the error state.
struct Fail {
    Location location;
    std::string message;
};

/// Meets one of the model's marks, and has no effect.
struct Meet {
    std::size_t mark = 0;
};

struct If {
    data::Expr condition;
    Block then_block;
    Block else_block;
};

/// Adds an output to the pending ones. Its arguments are evaluated here, not when it is sent.
struct Emit {
    std::size_t action = 0;
    std::vector<data::Expr> arguments;
};

struct Statement : std::variant<Assign, If, Emit, Let, Choose, Fail, Meet> {
    using variant::variant;
};

struct Command {
    std::size_t action = 0;  // not an output; several commands may have the same
    Location location;
    data::Expr guard;
    Block body;

    /// For each parameter of the action a constant, or a local that takes each value in turn.
    std::vector<data::Expr> arguments;
    std::vector<Let> prelude;  // comes before the guard
    std::vector<data::TypePtr> locals;

    /// A step in which the model only waits. A program never takes it.
    bool is_optional = false;
};

/// Behaviour as data. A state is the values of the variables and a list of pending outputs. While the list is not
/// empty, the only step sends its first output. Otherwise each command whose guard holds is a step, which runs the
/// whole body at once. Expressions are plain, and number variables as `variables` does.
///
/// The error state has the initial values, but for `traits.error`, and the one pending output `lts::error_label`.
/// No guard holds while `traits.error` does.
struct Model {
    std::vector<data::Variable> variables;
    std::vector<data::Value> initial;
    std::vector<Action> actions;  // at most one is internal, and it is `tau`
    std::vector<Command> commands;

    std::vector<Emit> initial_outputs;  // pending at the start; their arguments are constants
    std::size_t hidden = 0;             // how many of the last variables the signature leaves out

    /// No body leaves more outputs than this, where that is less than its paths suggest.
    std::size_t output_limit = SIZE_MAX;

    std::vector<lts::Mark> marks;
    lts::Traits traits;
};

/// The number of the action `lts::error_label`, in a model that can fail.
std::size_t error_action(const Model& model);

/// Calls `visit` on each statement of a block, and of the blocks within it.
template <class SomeBlock, class Visit>
void for_each_statement(SomeBlock& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        if (auto* branch = std::get_if<If>(&statement)) {
            for_each_statement(branch->then_block, visit);
            for_each_statement(branch->else_block, visit);
        }
    }
}

/// The expressions that a statement has itself.
std::span<data::Expr> expressions_of(Statement& statement);
std::span<const data::Expr> expressions_of(const Statement& statement);

/// The longest list of pending outputs that a state can have.
std::size_t most_pending(const Model& model);

/// Numbers a model's labels: outputs first, and within an action with the last argument counting fastest.
class LabelNumbers {
  public:
    explicit LabelNumbers(const Model& model);

    lts::LabelId first_of(std::size_t action) const { return first_[action]; }
    lts::LabelId of(std::size_t action, std::span<const data::Value> arguments) const;
    std::size_t outputs() const { return outputs_; }
    const lts::Alphabet& alphabet() const { return alphabet_; }

  private:
    std::vector<Action> actions_;
    std::vector<lts::LabelId> first_;
    std::size_t outputs_ = 0;
    lts::Alphabet alphabet_;
};

/// The signature of the model's behaviour when a state takes `bits` bits. Rule i is command i.
lts::Signature signature_of(const Model& model, std::size_t bits);

}  // namespace lockstep::kernel
