#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/model.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::generate {

/// A kernel model for targets that have nothing but variables and steps. The pending outputs become variables: one flag
/// if each command ends with the same one output of variables, and otherwise a place for each.
class Machine {
  public:
    struct Step {
        std::optional<std::size_t> action;  // none for the step that stays in a deadlock
        std::vector<data::Expr> arguments;  // their values are the same before and after the step
        Location location;
        data::Expr guard;  // of an input, beside `is_idle`
        kernel::Block body;
    };

    /// One of the labels that a step can have.
    struct Variant {
        lts::LabelId label = 0;
        std::vector<data::Value> arguments;
        data::Expr condition;
    };

    explicit Machine(const kernel::Model& model);

    /// The variables and their initial values, the actions, and the commands as they were given.
    const kernel::Model& model() const { return model_; }

    /// The number of the flag, if that is how pending outputs are kept.
    std::optional<std::size_t> flag() const { return flag_; }
    const data::Expr& is_idle() const { return is_idle_; }
    bool is_input(const Step& step) const;

    /// Inputs, then outputs, and then with `stay_in_deadlocks` one more.
    const std::vector<Step>& steps() const { return steps_; }
    data::Expr whole_guard(const Step& step) const;
    std::vector<Variant> variants(const Step& step) const;
    const lts::Alphabet& labels() const { return labels_.alphabet(); }
    data::Expr is_deadlocked() const;

    /// The values of the variables that keep these pending outputs. They come after the model's own.
    std::vector<data::Value> values_for(std::span<const lts::LabelId> pending) const;

    void stay_in_deadlocks();

    /// A condition on a position as one on the state. It adds a variable for each action that it asks about.
    data::Expr observe(const logic::temporal::Formula& condition);

    /// A new variable that always has the condition's value.
    data::Expr mirror(const data::Expr& condition);

  private:
    data::Expr add_variable(std::string name, data::TypePtr type, data::Value initial);
    void use_flag(const kernel::Emit& emit);
    void use_places(std::size_t count);
    kernel::Block without_emits(const kernel::Block& block) const;
    data::Expr has_label(const Step& step, const logic::temporal::Formula& actions) const;

    kernel::Model model_;
    kernel::LabelNumbers labels_;
    std::optional<std::size_t> flag_;
    std::vector<data::Expr> places_;
    data::Expr is_idle_;
    std::vector<Step> steps_;
    std::vector<std::pair<logic::temporal::ActionPattern, data::Expr>> observed_;
};

}  // namespace lockstep::generate
