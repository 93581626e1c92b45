#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kernel/model.hpp"
#include "symbolic/terms.hpp"

namespace lockstep::symbolic {

/// A plain expression, where variable i has the value `values[i]`.
Term evaluate(Terms& terms, const data::Expr& expr, std::span<const Term> values, std::span<const Term> locals = {});

/// What a command does in any state without pending outputs.
struct Effect {
    std::vector<std::size_t> inputs;
    Term guard = Terms::truth;
    Term label = Terms::falsity;
    Term fails = Terms::falsity;

    /// The cells that it writes. Their values are of no use where it fails.
    std::map<std::size_t, Term> written;
    std::vector<std::pair<std::size_t, Term>> marks;
};

/// Runs the commands of a model on terms. Both sides of a conditional are run and then merged, so the terms grow with
/// the body and not with its paths.
class Evaluation {
  public:
    /// The terms have a variable for each of the model's, and then one for each of `places` pending outputs.
    Evaluation(const kernel::Model& model, std::size_t places, Terms& terms);

    Effect run(const kernel::Command& command);

  private:
    using Changes = std::map<std::size_t, Term>;

    Term value(const data::Expr& expr) { return evaluate(terms_, expr, values_, locals_); }
    Term label_of(std::size_t action, std::span<const data::Expr> arguments);
    Term new_input(const data::TypePtr& type);
    void set(std::size_t place, Term term);
    Changes run_and_undo(const kernel::Block& block, Term path);
    void perform(const kernel::Statement& statement, Term path);
    void branch(const kernel::If& statement, Term path);
    void choose(const kernel::Choose& statement);
    void emit(const kernel::Emit& statement);

    const kernel::Model& model_;
    kernel::LabelNumbers labels_;
    std::size_t places_;
    Terms& terms_;

    /// The variables, the pending outputs, for each of those whether it is filled, and whether the run has failed.
    std::vector<Term> values_;
    std::vector<std::pair<std::size_t, Term>> undo_;
    std::vector<Term> locals_;
    Effect effect_;
};

}  // namespace lockstep::symbolic
