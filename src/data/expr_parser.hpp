#pragma once

#include <initializer_list>
#include <string_view>

#include "data/expr.hpp"
#include "data/parser.hpp"

namespace lockstep::data {

/// The grammar of expressions. From loose to tight: `implies`, `or`, `and`, `not`, comparisons.
/// A language that has more operators overrides the levels at which they stand.
class ExprParser {
  public:
    explicit ExprParser(Parser& parser) : in(parser) {}
    virtual ~ExprParser() = default;

    /// Parses as far as an expression reaches.
    virtual Expr expression();

  protected:
    virtual Expr conjunct() { return negation(); }
    virtual Expr negation();
    virtual Expr primary();

    /// Makes `expr` the first operand of `op`.
    static void wrap(Op op, Expr& expr);
    void append(Expr& expr, Expr operand);

    Parser& in;

  private:
    Expr chain(Op op, std::initializer_list<std::string_view> spellings, Expr (ExprParser::*operand)());
    Expr conjunction() { return chain(Op::conjunction, {"and", "&&"}, &ExprParser::conjunct); }
    Expr comparison();
    void reject_foreign_operator();
};

inline Expr parse_expression(Parser& parser) { return ExprParser(parser).expression(); }

}  // namespace lockstep::data
