#pragma once

#include <functional>
#include <string>

#include "data/scope.hpp"

namespace lockstep::data {

/// The type checker behind `Scope`. It unrolls quantifiers and expands functions as it goes. What it has reported is
/// left without a type, and causes no further message.
class Checker {
  public:
    Checker(const Scope& scope, Diagnostics& diagnostics) : scope_(&scope), diagnostics_(diagnostics) {}

    void check(Expr& expr, const TypePtr& wanted, const std::string& role);
    void require_constant(Expr& expr, const std::string& role);
    TypePtr type_of(const Expr& syntax);
    TypePtr index_type_of(const Expr& syntax);

    /// Whether a function of this name is built in.
    static bool is_built_in(const std::string& name);

  private:
    // checker.cpp: operators
    void infer(Expr& expr, const TypePtr& expected);
    void infer_form(Expr& expr, const TypePtr& expected);
    void reject(Expr& expr, const std::string& message, const std::string& hint = {});
    void mismatch(Expr& expr, const std::string& role, const std::string& needed, const std::string& hint);
    void check_number(Expr& expr, const std::string& role);
    void check_alike(Expr& a, Expr& b, const TypePtr& expected, const std::string& role);
    void connective(Expr& expr);
    void arithmetic(Expr& expr);
    void conditional(Expr& expr, const TypePtr& expected);
    void work_out(Expr& expr) const;

    // checker_values.cpp: names, and values with parts
    const Meaning* meaning_of(Expr& expr, const TypePtr& expected);
    void become(Expr& expr, const Meaning& meaning);
    void field(Expr& expr);
    void element(Expr& expr);
    void constructor_test(Expr& expr);
    void sequence(Expr& expr, const TypePtr& expected);
    void record(Expr& expr, const TypePtr& expected);

    // checker_calls.cpp: functions and quantifiers
    void call(Expr& expr, const TypePtr& expected);
    bool has_arguments(Expr& call, std::size_t count);
    void expand(Expr& expr, const Function& function);
    void construct(Expr& expr, const Meaning& constructor);
    void built_in(Expr& expr, const TypePtr& expected);
    void list_function(Expr& expr, const TypePtr& expected);
    void change(Expr& expr);
    void membership(Expr& expr);
    void quantifier(Expr& expr, const TypePtr& expected);
    std::vector<Expr> unrolled(const Expr& quantifier, const TypePtr& domain,
                               const std::function<void(Expr&)>& check_body);

    /// `body` of the value, which is computed once however often it is used.
    static Expr with_name(Expr value, const std::function<Expr(const Expr&)>& body);

    /// Runs `work` with other names.
    void within(const Scope& scope, const std::function<void()>& work);

    const Scope* scope_;
    Diagnostics& diagnostics_;
    std::size_t operations_ = 0;
    std::size_t depth_ = 0;
};

/// A checked expression.
Expr typed(Op op, TypePtr type, std::vector<Expr> operands, const Location& location = {}, Value value = 0);

}  // namespace lockstep::data
