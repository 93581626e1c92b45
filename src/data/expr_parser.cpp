#include "data/expr_parser.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::data {

void ExprParser::wrap(Op op, Expr& expr) {
    Expr outer{.op = op, .location = expr.location};
    outer.operands.push_back(std::move(expr));
    expr = std::move(outer);
}

void ExprParser::append(Expr& expr, Expr operand) {
    expr.operands.push_back(std::move(operand));
    expr.location = in.since(expr.location);
}

/// Names the operators of other languages, which would otherwise read as the end of the expression.
void ExprParser::reject_foreign_operator() {
    const std::string found = in_quotes(in.peek().text);
    if (in.at("=")) {
        in.fail(in.here(), "'=' is not an operator", "compare with '=='");
    } else if (in.at_any({"&", "|"})) {
        in.fail(in.here(), found + " is not an operator", "write 'and' or 'or', or '&&' or '||'");
    } else if (in.at_any({"<", ">", "<=", ">=", "+", "-", "*", "/"})) {
        in.fail(in.here(), fmt::format("{} is not supported: there are no numbers", found),
                "values are compared with '==' and '!='");
    }
}

Expr ExprParser::primary() {
    const Location start = in.here();
    if (in.accept("(")) {
        const Parser::Nesting nesting(in);
        Expr inner = expression();
        if (!in.accept(")")) {
            const Position open = start.position();
            in.fail_expected("')'", fmt::format("the '(' at {}:{} is still open", open.line, open.column));
        }
        if (!inner.operands.empty()) {
            inner.location = in.since(start);
        }
        return inner;
    }
    if (in.at_any({"not", "!"})) {
        return negation();
    }
    if (in.at_name() || in.at_any({"true", "false"})) {
        return {.op = Op::name, .location = start, .name = std::string(in.take().text)};
    }
    if (in.peek().kind == TokenKind::number) {
        in.fail(start, "numbers are not supported", "a Boolean is 'true' or 'false'");
    }
    in.fail_expected("an expression", "an expression is a name, a comparison, or several joined by 'and' or 'or'");
    return {.location = start};
}

Expr ExprParser::comparison() {
    Expr expr = primary();
    if (in.at_any({"==", "!="})) {
        wrap(in.take().text == "==" ? Op::equal : Op::not_equal, expr);
        append(expr, primary());
        if (in.at_any({"==", "!="})) {
            in.fail(in.here(), "comparisons cannot be chained", "join them with 'and', or use brackets");
        }
    }
    reject_foreign_operator();
    return expr;
}

Expr ExprParser::negation() {
    Expr expr{.op = Op::negation, .location = in.here()};
    if (!in.accept_any({"not", "!"})) {
        return comparison();
    }
    const Parser::Nesting nesting(in);
    append(expr, negation());
    return expr;
}

Expr ExprParser::chain(Op op, std::initializer_list<std::string_view> spellings, Expr (ExprParser::*operand)()) {
    Expr expr = (this->*operand)();
    if (in.at_any(spellings)) {
        wrap(op, expr);
        while (in.accept_any(spellings)) {
            append(expr, (this->*operand)());
        }
    }
    return expr;
}

Expr ExprParser::expression() {
    Expr expr = chain(Op::disjunction, {"or", "||"}, &ExprParser::conjunction);
    if (in.accept_any({"implies", "=>", "->"})) {
        const Parser::Nesting nesting(in);
        wrap(Op::implication, expr);
        append(expr, expression());
    }
    return expr;
}

}  // namespace lockstep::data
