#include "data/expr_parser.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::data {
namespace {

/// Makes `expr` the first operand of `op`.
void wrap(Op op, Expr& expr) {
    Expr outer{.op = op, .location = expr.location};
    outer.operands.push_back(std::move(expr));
    expr = std::move(outer);
}

void append(Parser& parser, Expr& expr, Expr operand) {
    expr.operands.push_back(std::move(operand));
    expr.location = parser.since(expr.location);
}

/// Names the operators of other languages, which would otherwise read as the end of the expression.
void reject_foreign_operator(Parser& parser) {
    const std::string found = in_quotes(parser.peek().text);
    if (parser.at("=")) {
        parser.fail(parser.here(), "'=' is not an operator", "compare with '=='");
    } else if (parser.at_any({"&", "|"})) {
        parser.fail(parser.here(), found + " is not an operator", "write 'and' or 'or', or '&&' or '||'");
    } else if (parser.at_any({"<", ">", "<=", ">=", "+", "-", "*", "/"})) {
        parser.fail(parser.here(), fmt::format("{} is not supported: there are no numbers", found),
                    "values are compared with '==' and '!='");
    }
}

Expr negation(Parser& parser);

Expr primary(Parser& parser) {
    const Location start = parser.here();
    if (parser.accept("(")) {
        const Parser::Nesting nesting(parser);
        Expr inner = parse_expression(parser);
        if (!parser.accept(")")) {
            const Position open = start.position();
            parser.fail_expected("')'", fmt::format("the '(' at {}:{} is still open", open.line, open.column));
        }
        if (!inner.operands.empty()) {
            inner.location = parser.since(start);
        }
        return inner;
    }
    if (parser.at_any({"not", "!"})) {
        return negation(parser);
    }
    if (parser.at_name() || parser.at_any({"true", "false"})) {
        return {.op = Op::name, .location = start, .name = std::string(parser.take().text)};
    }
    if (parser.peek().kind == TokenKind::number) {
        parser.fail(start, "numbers are not supported", "a Boolean is 'true' or 'false'");
    }
    parser.fail_expected("an expression", "an expression is a name, a comparison, or several joined by 'and' or 'or'");
    return {.location = start};
}

Expr comparison(Parser& parser) {
    Expr expr = primary(parser);
    if (parser.at_any({"==", "!="})) {
        wrap(parser.take().text == "==" ? Op::equal : Op::not_equal, expr);
        append(parser, expr, primary(parser));
        if (parser.at_any({"==", "!="})) {
            parser.fail(parser.here(), "comparisons cannot be chained", "join them with 'and', or use brackets");
        }
    }
    reject_foreign_operator(parser);
    return expr;
}

Expr negation(Parser& parser) {
    Expr expr{.op = Op::negation, .location = parser.here()};
    if (!parser.accept_any({"not", "!"})) {
        return comparison(parser);
    }
    const Parser::Nesting nesting(parser);
    append(parser, expr, negation(parser));
    return expr;
}

Expr chain(Parser& parser, Op op, std::initializer_list<std::string_view> spellings, Expr (*operand)(Parser&)) {
    Expr expr = operand(parser);
    if (parser.at_any(spellings)) {
        wrap(op, expr);
        while (parser.accept_any(spellings)) {
            append(parser, expr, operand(parser));
        }
    }
    return expr;
}

Expr conjunction(Parser& parser) { return chain(parser, Op::conjunction, {"and", "&&"}, negation); }

}  // namespace

Expr parse_expression(Parser& parser) {
    Expr expr = chain(parser, Op::disjunction, {"or", "||"}, conjunction);
    if (parser.accept_any({"implies", "=>", "->"})) {
        const Parser::Nesting nesting(parser);
        wrap(Op::implication, expr);
        append(parser, expr, parse_expression(parser));
    }
    return expr;
}

}  // namespace lockstep::data
