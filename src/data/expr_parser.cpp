#include "data/expr_parser.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <deque>
#include <map>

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

void ExprParser::wrap_in_operator(Expr& expr) {
    static const std::map<std::string_view, Op> operations{
        {"==", Op::equal},   {"!=", Op::not_equal}, {"<", Op::less},     {"<=", Op::less_equal}, {"+", Op::add},
        {"-", Op::subtract}, {"*", Op::multiply},   {"/", Op::quotient}, {"%", Op::remainder}};
    const std::string_view sign = in.take().text;
    const auto found = operations.find(sign);
    wrap(found == operations.end() ? Op::form : found->second, expr);
    expr.name = sign;
}

void ExprParser::reject_foreign_operator() {
    if (in.at("=")) {
        in.fail(in.here(), "'=' is not an operator", "compare with '=='");
    } else if (in.at_any({"&", "|"})) {
        in.fail(in.here(), in_quotes(in.peek().text) + " is not an operator", "write 'and' or 'or', or '&&' or '||'");
    }
}

Expr ExprParser::word(std::string_view what) {
    Name name = in.expect_name(what);
    return {.op = Op::name, .location = std::move(name.location), .name = std::move(name.text)};
}

/// The form that the next token names.
Expr ExprParser::form() { return {.op = Op::form, .location = in.here(), .name = std::string(in.take().text)}; }

Expr ExprParser::numeral() {
    const Location start = in.here();
    const std::string text(in.take().text);
    Value value = 0;
    if (text.find_first_not_of("0123456789") != std::string::npos) {
        in.fail(start, in_quotes(text) + " is not a number", "a number is written in decimal digits");
    } else if (!absl::SimpleAtoi(text, &value) || value > max_magnitude) {
        in.fail(start, "this number is too large", "the limit is " + format_count(max_magnitude));
    } else if (in.at(".") && in.peek(1).kind == TokenKind::number && in.peek(1).offset == start.end + 1) {
        in.fail(start, "fractions are not supported", "count in a smaller unit");
    }
    Expr expr = number(in.failed() ? 0 : value);
    expr.location = start;
    return expr;
}

std::vector<Expr> ExprParser::arguments() {
    const Parser::Nesting nesting(in);
    std::vector<Expr> all;
    in.expect("(");
    if (!in.at(")")) {
        do {
            all.push_back(expression());
        } while (in.accept(","));
    }
    in.expect(")");
    return all;
}

Expr ExprParser::conditional() {
    const Parser::Nesting nesting(in);
    Expr expr{.op = Op::conditional, .location = in.location_of(in.take())};
    for (const char* next : {"then", "else"}) {
        append(expr, expression());
        in.expect(next, "a choice of values is written 'if C then A else B'");
    }
    append(expr, expression());
    return expr;
}

bool ExprParser::at_quantifier() {
    return in.at_any({"forall", "exists", "count", "sum"}) && in.at("in", 2) && in.at_name(1);
}

Expr ExprParser::quantifier() {
    const Parser::Nesting nesting(in);
    Expr expr = form();
    append(expr, word("a name"));
    in.expect("in");
    append(expr, type());
    in.expect(":", fmt::format("as in '{} i in 0..3: ...'", expr.name));
    append(expr, expression());
    return expr;
}

Expr ExprParser::sequence() {
    const Parser::Nesting nesting(in);
    Expr expr = form();
    const Location start = expr.location;
    expr.name = "[]";
    if (in.at("for")) {
        expr = quantifier();
    } else if (!in.at("]")) {
        do {
            append(expr, expression());
        } while (in.accept(","));
    }
    in.expect("]");
    expr.location = in.since(start);
    return expr;
}

Expr ExprParser::fields(Expr expr, Expr (ExprParser::*value)()) {
    const Parser::Nesting nesting(in);
    in.expect("{");
    do {
        append(expr, word("the name of a field"));
        in.expect(":");
        append(expr, (this->*value)());
    } while (in.accept(",") && !in.at("}"));
    in.expect("}", "fields are separated by commas");
    expr.location = in.since(expr.location);
    return expr;
}

Expr ExprParser::type() {
    const Parser::Nesting nesting(in);
    if (in.at("record") && in.at("{", 1)) {
        return fields(form(), &ExprParser::type);
    }
    if (in.at_any({"array", "list"}) && in.at("[", 1)) {
        Expr expr = form();
        in.take();
        append(expr, type());
        for (const char* next : {"]", "of"}) {
            in.expect(next, "as in 'array[0..3] of bool' or 'list[4] of bool'");
        }
        append(expr, type());
        return expr;
    }
    if (!in.at_name() && in.peek().kind != TokenKind::number && !in.at_any({"-", "("})) {
        in.fail_expected("a type", "as in 'bool', '0..9' or the name of a type");
    }
    Expr expr = sum();
    if (in.at("..")) {
        wrap_in_operator(expr);
        append(expr, sum());
    }
    return expr;
}

Expr ExprParser::path(std::string_view what) { return with_suffixes(word(what)); }

Expr ExprParser::with_suffixes(Expr expr) {
    std::deque<Parser::Nesting> levels;
    while (in.at(".") || (in.at("[") && !in.at("]", 1))) {
        levels.emplace_back(in);
        wrap_in_operator(expr);
        if (expr.name == "." && (in.peek().kind == TokenKind::word || in.peek().kind == TokenKind::number)) {
            append(expr, {.op = Op::name, .location = in.here(), .name = std::string(in.take().text)});
        } else if (expr.name == ".") {
            in.fail_expected("a name");
        } else {
            Expr index = expression();
            in.expect("]");
            append(expr, std::move(index));
        }
    }
    return expr;
}

Expr ExprParser::signed_value() {
    if (!in.at("-")) {
        return with_suffixes(primary());
    }
    const Parser::Nesting nesting(in);
    Expr expr = form();
    append(expr, signed_value());
    return expr;
}

Expr ExprParser::arithmetic(std::initializer_list<std::string_view> spellings, Expr (ExprParser::*operand)()) {
    std::deque<Parser::Nesting> levels;
    Expr expr = (this->*operand)();
    while (in.at_any(spellings)) {
        levels.emplace_back(in);
        wrap_in_operator(expr);
        append(expr, (this->*operand)());
    }
    return expr;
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
    if (in.at("if")) {
        return conditional();
    }
    if (at_quantifier()) {
        return quantifier();
    }
    if (in.at_name() || in.at_any({"true", "false"})) {
        Expr expr{.op = Op::name, .location = start, .name = std::string(in.take().text)};
        if (in.at("(")) {
            expr.operands = arguments();
            expr.location = in.since(start);
        }
        return expr;
    }
    if (in.peek().kind == TokenKind::number) {
        return numeral();
    }
    if (in.at("[")) {
        return sequence();
    }
    if (in.at("{")) {
        return fields({.op = Op::form, .location = start, .name = "{}"}, &ExprParser::expression);
    }
    in.fail_expected("an expression", "an expression is a name, a comparison, or several joined by 'and' or 'or'");
    return {.location = start};
}

Expr ExprParser::comparison() {
    const auto at_comparison = [&] { return in.at_any({"==", "!=", "<", "<=", ">", ">=", "is", "in"}); };
    Expr expr = sum();
    if (at_comparison()) {
        wrap_in_operator(expr);
        append(expr, sum());
        if (at_comparison()) {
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
