#pragma once

#include <functional>
#include <map>
#include <vector>

#include "kernel/model.hpp"

namespace lockstep::machine::lowering {

using data::Expr;

/// Writes commands that share their definitions. It writes plainly, and leaves the tidying to `kernel::optimise`.
class Coder {
  public:
    /// A name for a value in the state before the step. Each command gets the definitions that it needs.
    Expr define(Expr value);

    /// A choice that definitions may depend on. A guard may not.
    Expr define_choice(std::vector<Expr> options);

    Expr parameter(const data::TypePtr& type) { return local(type); }

    /// A name for a value at this point of the body.
    Expr hold(Expr value);
    Expr choose(std::vector<Expr> options);

    void add(kernel::Statement statement) { block_->push_back(std::move(statement)); }
    void add_if(const Expr& condition, kernel::Statement statement);
    void branch(const Expr& condition, const std::function<void()>& then, const std::function<void()>& otherwise);

    std::size_t definitions() const { return definitions_.size(); }
    std::size_t definitions_behind(const Expr& expr) const;

    /// The command that `heading` begins, with the body that `write` writes.
    kernel::Command command(kernel::Command heading, const std::function<void()>& write);

  private:
    Expr local(const data::TypePtr& type);
    void need(const Expr& expr, std::map<std::size_t, const kernel::Statement*>& needed) const;

    std::vector<data::TypePtr> locals_;
    std::map<std::size_t, kernel::Statement> definitions_;
    kernel::Block* block_ = nullptr;
};

}  // namespace lockstep::machine::lowering
