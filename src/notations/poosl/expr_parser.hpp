#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "data/parser.hpp"
#include "notations/poosl/syntax.hpp"

namespace lockstep::poosl {

/// POOSL's tokens, names and expressions.
class ExprParser : public data::Parser {
  public:
    /// Each different String constant is added to `strings`.
    ExprParser(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics,
               std::vector<std::string>& strings);

    bool at_identifier(std::size_t ahead = 0);
    Name identifier(std::string_view what);

    /// Fails with the name of a construct that is POOSL, but outside the subset.
    void refuse(const Location& location, std::string_view construct, std::string hint);

    /// One or more, with `;` between them.
    Expr expression();
    Expr single_expression();
    Expr variable();

    /// `(expression, expression)`
    std::vector<Expr> arguments();

    Expr combine(Op op, const Location& start, std::vector<Expr> operands);

  private:
    Expr binary(int level);
    Expr method_calls();
    bool at_method_heading();
    Expr unary();
    Expr primary();
    Value integer_constant();
    Value string_constant();

    std::vector<std::string>& strings_;
    std::unordered_map<std::string, Value> string_values_;
};

}  // namespace lockstep::poosl
