#include "logic/temporal/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "data/expr_parser.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic::temporal {
namespace {

using data::Expr;
using data::TokenKind;

template <class... Operands>
Expr apply(std::string_view name, const Location& location, Operands... operands) {
    Expr expr{.op = data::Op::name, .location = location, .name = operator_mark + std::string(name)};
    (expr.operands.push_back(std::move(operands)), ...);
    return expr;
}

template <class... Operands>
Expr connect(data::Op op, const Location& location, Operands... operands) {
    Expr expr = apply("", location, std::move(operands)...);
    expr.op = op;
    return expr;
}

Expr negated_condition(const Expr& expr) { return connect(data::Op::negation, expr.location, expr); }

/// The operators that a word such as `GF` or `AGEF` runs together; none if it is another word.
std::vector<std::string_view> prefix_operators(std::string_view word) {
    std::vector<std::string_view> operators;
    while (!word.empty()) {
        const std::size_t size = word.front() == 'A' || word.front() == 'E' ? 2 : 1;
        if (size > word.size() || std::string_view("XFG").find(word[size - 1]) == std::string_view::npos) {
            return {};
        }
        operators.push_back(word.substr(0, size));
        word.remove_prefix(size);
    }
    return operators;
}

class ClaimParser : public data::ExprParser {
  public:
    using ExprParser::ExprParser;

    void parse(Property& property) {
        Claim& claim = *(property.temporal = std::make_shared<Claim>());
        const Location start = in.here();
        property.kind = in.at_any({"ctl", "recoverable"}) ? Property::Kind::ctl : Property::Kind::ltl;
        if (in.accept_any({"ltl", "ctl"})) {
            claim.written = expression();
        } else if (in.accept("recoverable")) {
            claim.written = apply("AG", start, apply("EF", start, expression()));
        } else if (in.at_any({"always", "never", "eventually"})) {
            claim.written = scoped_pattern(property);
        } else {
            claim.written = order_pattern();
        }
        if (in.at("assuming")) {
            const Location keyword = in.location_of(in.take());
            do {
                claim.assumptions.push_back(assumption());
            } while (in.accept(","));
            claim.assuming = in.since(keyword);
        }
    }

    Expr expression() override {
        Expr expr = ExprParser::expression();
        if (in.accept("<->")) {
            const data::Parser::Nesting nesting(in);
            wrap(data::Op::equal, expr);
            expr.name = "<->";
            append(expr, expression());
        }
        return expr;
    }

  private:
    Expr scoped_pattern(Property& property) {
        const Location at = in.here();
        const std::string_view word = in.take().text;
        const Expr subject = word == "never" ? negated_condition(expression()) : expression();
        if (!in.accept("between")) {
            if (word == "always") {
                property.kind = Property::Kind::always;  // until the checker finds that it names an action
            }
            return apply(word == "eventually" ? "F" : "G", at, subject);
        }
        const Expr opening = negation();
        in.expect("and", "a scope is written 'between Q and R'");
        const Expr closing = expression();
        if (word != "eventually") {
            return apply("G", at, connect(data::Op::implication, at, opening, apply("W", at, subject, closing)));
        }
        const Expr open = negated_condition(closing);
        return apply("G", at,
                     connect(data::Op::implication, at, connect(data::Op::conjunction, opening.location, opening, open),
                             apply("W", at, open, connect(data::Op::conjunction, at, subject, open))));
    }

    Expr order_pattern() {
        const std::array<std::string, 9> starts{"always", "reachable", "never",       "eventually", "ltl",
                                                "ctl",    "mcf",       "recoverable", "no deadlock"};
        const data::Token first = in.peek();
        const auto refuse = [&] {
            in.fail(in.location_of(first),
                    "expected a property, found " + (first.text.empty() ? "the end" : in_quotes(first.text)),
                    suggestion(first.text, starts,
                               "it starts with " + listed(starts, "or") + ", or is 'P leads to Q' or 'P precedes Q'"));
        };
        if (!starts_formula(0)) {
            refuse();
        }
        const Expr left = expression();
        const Location at = in.here();
        if (in.accept("precedes")) {
            return apply("W", at, negated_condition(expression()), left);
        }
        if (!in.accept("leads")) {
            refuse();
        }
        in.expect("to");
        return apply("G", at, connect(data::Op::implication, at, left, apply("F", at, expression())));
    }

    Assumption assumption() {
        Assumption assumption;
        if (in.at_any({"weak", "strong"})) {
            assumption.kind = in.take().text == "weak" ? Assumption::Kind::weak : Assumption::Kind::strong;
            assumption.subject = negation();
        } else if (in.accept("often")) {
            assumption.subject = expression();
            if (in.accept("if")) {
                in.expect("often");
                assumption.premise = expression();
            }
        } else {
            in.fail_expected("'weak', 'strong' or 'often'", "as in 'assuming weak Release, often Idle'");
        }
        return assumption;
    }

    bool starts_formula(std::size_t ahead) {
        const data::Token token = in.peek(ahead);
        if (token.kind == TokenKind::word && in.at_name(ahead)) {
            // A word that joins formulas, or starts the next section of a model, is no operand.
            constexpr std::array joining{"assuming", "between", "precedes", "leads"};
            const bool infix = (token.text == "U" || token.text == "W" || token.text == "R") &&
                               !in.at(")", ahead + 1) && ahead < 8 && starts_formula(ahead + 1);
            return !infix && std::ranges::find(joining, token.text) == joining.end() && !in.at("variables", ahead + 1);
        }
        constexpr std::array openers{"(", "!", "not", "true", "false"};
        return token.kind == TokenKind::string || token.kind == TokenKind::number || at_box_or_diamond(ahead) ||
               std::ranges::find(openers, token.text) != openers.end();
    }

    bool at_box_or_diamond(std::size_t ahead) {
        return (in.at("[", ahead) && in.at("]", ahead + 1)) || (in.at("<", ahead) && in.at(">", ahead + 1));
    }

    Expr conjunct() override {
        Expr expr = negation();
        if (!until_is_taken_ && in.at_any({"U", "W", "R"})) {
            const data::Parser::Nesting nesting(in);
            const Location start = expr.location;
            expr = apply(in.take().text, start, std::move(expr));
            append(expr, conjunct());
        }
        return expr;
    }

    Expr negation() override {
        const Location start = in.here();
        std::vector<std::string_view> operators;
        if (at_box_or_diamond(0)) {
            operators = {in.take().text == "[" ? "G" : "F"};
        } else if (in.peek().text.size() <= 16 && starts_formula(1)) {
            operators = prefix_operators(in.peek().text);
        }
        if (operators.empty()) {
            return ExprParser::negation();
        }
        in.take();
        return prefixed(operators, start);
    }

    Expr prefixed(std::span<const std::string_view> operators, const Location& start) {
        const data::Parser::Nesting nesting(in);
        Expr expr = apply(operators.front(), start);
        append(expr, operators.size() > 1 ? prefixed(operators.subspan(1), start) : negation());
        return expr;
    }

    /// `A[p U q]`. The until is the loosest operator between the brackets.
    Expr quantified() {
        const data::Parser::Nesting nesting(in);
        const Location start = in.here();
        const std::string quantifier(in.take().text);
        const bool square = in.take().text == "[";
        const bool outer = std::exchange(until_is_taken_, true);
        Expr expr = apply(quantifier, start, expression());
        if (!in.at_any({"U", "W", "R"})) {
            in.fail_expected("'U', 'W' or 'R'", "as in 'A[p U q]'; an action of this name is written in double quotes");
        }
        expr.name += in.take().text;
        expr.operands.push_back(expression());
        until_is_taken_ = outer;
        in.expect(square ? "]" : ")");
        expr.location = in.since(start);
        return expr;
    }

    Expr primary() override {
        const Location start = in.here();
        if (in.peek().kind == TokenKind::string) {
            return apply("\"", start, Expr{.name = in.take().unquoted()});
        }
        if (in.at_any({"A", "E"}) && (in.at("[", 1) || in.at("(", 1))) {
            return quantified();
        }
        if (in.at("enabled") && in.at("(", 1)) {
            Expr expr = apply(in.take().text, start);
            append(expr, ExprParser::primary());
            return expr;
        }
        std::size_t last = 0;  // of a name with dots
        while (in.at(".", last + 1) && last < 64) {
            last += 2;
        }
        if (!in.at_name() || in.at("if") || !in.at("(", last + 1)) {
            return ExprParser::primary();
        }
        // An action or a call. The checker knows which, and parses the arguments of a call.
        Expr expr{.op = data::Op::name};
        while (!in.at("(")) {
            expr.name += in.take().text;
        }
        do {
            in.take();
            expr.operands.push_back(argument());
        } while (in.at(","));
        in.expect(")");
        expr.location = in.since(start);
        return expr;
    }

    /// The text of an action's argument.
    Expr argument() {
        const Location start = in.here();
        if (in.at_any({",", ")"})) {
            in.fail_expected("an argument", "'_' stands for any");
        }
        for (long depth = 0; !in.at_end() && (depth > 0 || !in.at_any({",", ")"})); in.take()) {
            depth += in.at_any({"(", "[", "{"}) ? 1 : in.at_any({")", "]", "}"}) ? -1 : 0;
        }
        return {.location = in.since(start), .name = std::string(in.since(start).text())};
    }

    bool until_is_taken_ = false;
};

}  // namespace

Expr parse_condition(data::Parser& parser) { return ClaimParser(parser).expression(); }

void parse_claim(data::Parser& parser, Property& property) { ClaimParser(parser).parse(property); }

}  // namespace lockstep::logic::temporal
