#pragma once

#include <initializer_list>
#include <string_view>

#include "data/expr.hpp"
#include "data/parser.hpp"

namespace lockstep::data {

/// The grammar of expressions and types. From loose to tight: `implies`, `or`, `and`, `not`, comparisons, sums,
/// products, the minus sign, and fields and indices. A language with more or fewer operators overrides their levels.
///
/// What has no operation of its own is an `Op::form`, with these names and operands:
///
///   `>`, `>=`, `is`, `in`, `..`, `[`    two
///   `-`                                 one
///   `.`                                 a value, and the name of its part
///   `[]`                                the elements
///   `{}`, `record`                      a name and a value or a type, for each field
///   `forall`, `exists`, `count`, `sum`, `for`    a name, a type and a body
///   `array`, `list`                     the index or the capacity, and the type of the elements
class ExprParser {
  public:
    explicit ExprParser(Parser& parser) : in(parser) {}
    virtual ~ExprParser() = default;

    /// Parses as far as an expression reaches.
    virtual Expr expression();

    Expr type();

    /// A name with its fields and indices, and no call.
    Expr path(std::string_view what);

    /// `(a, b)`
    std::vector<Expr> arguments();

  protected:
    virtual Expr conjunct() { return negation(); }
    virtual Expr negation();
    virtual Expr comparison();
    virtual Expr primary();

    /// Makes `expr` the first operand of `op`.
    static void wrap(Op op, Expr& expr);
    void append(Expr& expr, Expr operand);

    /// Names the operators of other languages, which would otherwise read as the end of the expression.
    void reject_foreign_operator();
    bool at_quantifier();

    Parser& in;

  private:
    Expr chain(Op op, std::initializer_list<std::string_view> spellings, Expr (ExprParser::*operand)());
    Expr conjunction() { return chain(Op::conjunction, {"and", "&&"}, &ExprParser::conjunct); }
    Expr arithmetic(std::initializer_list<std::string_view> spellings, Expr (ExprParser::*operand)());
    Expr sum() { return arithmetic({"+", "-"}, &ExprParser::product); }
    Expr product() { return arithmetic({"*", "/", "%"}, &ExprParser::signed_value); }
    Expr signed_value();
    Expr with_suffixes(Expr expr);
    void wrap_in_operator(Expr& expr);
    Expr word(std::string_view what);
    Expr form();
    Expr numeral();
    Expr conditional();
    Expr quantifier();
    Expr sequence();
    Expr fields(Expr expr, Expr (ExprParser::*value)());
};

inline Expr parse_expression(Parser& parser) { return ExprParser(parser).expression(); }

}  // namespace lockstep::data
