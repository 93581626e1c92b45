#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/model.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::generate {

/// A kernel model for targets that have nothing but variables and steps. The pending outputs become variables: one flag
/// if it is a handler in which each command ends with the same one output of variables, and otherwise a place for each,
/// which has the action and its arguments.
class Machine {
  public:
    /// A body has only `Assign`, `If`, `Let` and `Choose`. At an error it sets the variable `traits.error` and goes on,
    /// so that later values may be out of range, and divisors too. `recovery` must then follow it.
    struct Step {
        std::optional<std::size_t> action;  // none for the step that stays in a deadlock
        std::vector<data::Expr> arguments;  // as they are before the body
        Location location;
        data::Expr guard;  // of a command, beside `is_idle`
        kernel::Block body;
        std::vector<kernel::Let> prelude;
        std::vector<data::TypePtr> locals;
        bool can_fail = false;
        kernel::Block epilogue;  // of `mirror`, after the recovery
    };

    /// One of the labels that a step can have.
    struct Variant {
        lts::LabelId label = 0;
        std::vector<data::Value> arguments;
        data::Expr condition;
    };

    /// A guard in terms of the variables alone, for one choice of those arguments that it reads.
    struct Instance {
        std::vector<std::pair<std::size_t, data::Expr>> locals;
        data::Expr guard;
    };

    explicit Machine(const kernel::Model& model);

    /// The variables and their initial values, the actions, and the commands as `tidied` leaves them.
    const kernel::Model& model() const { return model_; }

    /// The number of the flag, if that is how pending outputs are kept.
    std::optional<std::size_t> flag() const { return flag_; }
    const data::Expr& is_idle() const { return is_idle_; }
    std::size_t own_variables() const { return own_variables_; }

    /// Whether it is an input or an internal step.
    bool is_command(const Step& step) const;
    bool is_internal(const Step& step) const;

    /// Commands, then outputs, and then with `stay_in_deadlocks` one more.
    const std::vector<Step>& steps() const { return steps_; }
    data::Expr whole_guard(const Step& step) const;
    kernel::Block whole_body(const Step& step) const;  // with the prelude and the recovery
    std::vector<Variant> variants(const Step& step) const;
    const lts::Alphabet& labels() const { return labels_.alphabet(); }
    data::Expr is_deadlocked() const;

    /// Those that can hold. `condition` may read the step's variables and arguments.
    static std::vector<Instance> instances(const Step& step, const data::Expr& condition);

    /// Assigns the constants of the error state.
    const kernel::Block& recovery() const { return recovery_; }

    /// A label's action, with constants.
    kernel::Emit parts_of(lts::LabelId label) const;

    /// The values of the variables that keep these pending outputs. They come after the model's own.
    std::vector<data::Value> values_for(std::span<const lts::LabelId> pending) const;

    void stay_in_deadlocks();

    /// A condition on a position as one on the state. It adds a variable for each action that it asks about.
    data::Expr observe(const logic::temporal::Formula& condition);

    /// A new variable that always has the condition's value.
    data::Expr mirror(const data::Expr& condition);

    /// A new variable that tells whether the last step was more than an input that changed nothing.
    data::Expr has_moved();

  private:
    data::Expr add_variable(std::string name, data::TypePtr type, data::Value initial);
    void use_flag(const kernel::Emit& emit);
    void use_places(std::size_t count);
    void plan_place();
    std::vector<data::Value> values_for(std::span<const kernel::Emit> pending) const;
    data::Expr cell(std::size_t place, std::size_t number) const;
    kernel::Block store(const kernel::Emit& emit, std::size_t first, std::size_t last) const;
    kernel::Block made_plain(const kernel::Block& block, std::size_t& least, std::size_t& most) const;
    data::Expr has_label(const Step& step, const logic::temporal::Formula& actions) const;

    kernel::Model model_;
    kernel::LabelNumbers labels_;
    std::size_t own_variables_;
    std::optional<std::size_t> flag_;
    std::size_t places_ = 0;
    std::vector<data::TypePtr> cells_;                // of a place: what it holds, and then room for arguments
    std::vector<data::Value> kinds_;                  // for each output action, the value of the first cell
    std::vector<std::vector<std::size_t>> cells_of_;  // and the cell of each argument
    data::Expr is_idle_;
    std::vector<Step> steps_;
    kernel::Block recovery_;
    std::vector<std::pair<logic::temporal::ActionPattern, data::Expr>> observed_;
};

}  // namespace lockstep::generate
