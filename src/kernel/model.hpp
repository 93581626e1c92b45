#pragma once

#include <cstddef>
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

struct Assign {
    std::size_t variable = 0;
    data::Expr value;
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

struct Statement : std::variant<Assign, If, Emit> {
    using variant::variant;
};

struct Command {
    std::size_t action = 0;  // not an output, without parameters, and used by no other command
    Location location;
    data::Expr guard;
    Block body;
};

/// Behaviour as data. A state is the values of the variables and a list of pending outputs. While the list is not
/// empty, the only step sends its first output. Otherwise each command whose guard holds is a step, which runs the
/// whole body at once. Expressions are checked, and number variables as `variables` does.
struct Model {
    std::vector<data::Variable> variables;
    std::vector<data::Value> initial;
    std::vector<Action> actions;
    std::vector<Command> commands;
};

/// The longest list of pending outputs that a command can leave.
std::size_t most_pending(const Model& model);

/// Numbers a model's labels: outputs first, and within an action with the last argument counting fastest.
class LabelNumbers {
  public:
    explicit LabelNumbers(const Model& model);

    lts::LabelId first_of(std::size_t action) const { return first_[action]; }
    std::size_t outputs() const { return outputs_; }
    const lts::Alphabet& alphabet() const { return alphabet_; }

  private:
    void add(const Action& action, std::vector<std::string>& arguments);

    std::vector<lts::LabelId> first_;
    std::size_t outputs_ = 0;
    lts::Alphabet alphabet_;
};

/// The signature of the model's behaviour when a state takes `bits` bits. Rule i is command i.
lts::Signature signature_of(const Model& model, std::size_t bits);

}  // namespace lockstep::kernel
