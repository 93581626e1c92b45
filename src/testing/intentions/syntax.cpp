#include "testing/intentions/syntax.hpp"

#include "base/symbols.hpp"
#include "data/expr_parser.hpp"

namespace lockstep::testing::intentions {
namespace {

using data::Expr;
using data::Op;
using data::Parser;
using data::TokenKind;

class Reader : data::ExprParser {
  public:
    using ExprParser::ExprParser;

    Syntax file() {
        while (!in.at_end()) {
            if (in.at_any({"intention", "helper"})) {
                intentions();
            } else if (in.accept("var")) {
                variables();
            } else {
                axiom();
            }
            in.expect(";", "every declaration and every axiom ends with ';'");
            if (in.failed()) {
                in.recover([&] { return in.at(";") || at_declaration(); });
                in.accept(";");
            }
        }
        return std::move(syntax_);
    }

  private:
    bool at_declaration() { return in.at_any({"intention", "helper", "var"}); }

    void intentions() {
        const bool is_helper = in.accept("helper");
        in.accept("intention");
        do {
            syntax_.intentions.push_back({in.expect_name("the name of an intention"), is_helper});
            note_declaration(syntax_.intentions.back().name.location, SymbolKind::rule);
        } while (in.accept(","));
    }

    void variables() {
        std::vector<data::Name> names;
        do {
            names.push_back(in.expect_name("the name of a variable"));
            note_declaration(names.back().location, SymbolKind::variable);
        } while (in.accept(","));
        in.expect(":", "as in 'var t: formula;'");
        const data::Name kind = any_name("a kind of variable, or a sort of the model");
        for (data::Name& name : names) {
            syntax_.variables.push_back({std::move(name), kind});
        }
    }

    bool at_arrow(std::size_t ahead) { return in.at("=>", ahead) || in.at("->", ahead); }

    bool has_conditions() {
        std::size_t ahead = 0;
        while (in.peek(ahead).kind != TokenKind::end && !in.at(";", ahead) && !at_arrow(ahead)) {
            // Without its ';', an axiom that has no conditions must not take the arrow of the next.
            if (in.at("in", ahead) && in.at_name(ahead + 1) && in.at_name(ahead + 2)) {
                return false;
            }
            ++ahead;
        }
        return at_arrow(ahead);
    }

    void axiom() {
        Syntax::Axiom axiom;
        if (has_conditions()) {
            do {
                axiom.conditions.push_back(expression());
            } while (in.accept(","));
            in.expect("=>", "an axiom is written 'CONDITION, CONDITION => FORMULA in INTENTION;'");
        }
        axiom.formula = formula();
        in.expect("in", "an axiom is written 'CONDITIONS => FORMULA in INTENTION;'");
        axiom.intention = in.expect_name("the name of an intention");
        syntax_.axioms.push_back(std::move(axiom));
    }

    /// A word, even a keyword, or any text in quotes.
    data::Name any_name(std::string_view what) {
        const data::Token token = in.peek();
        if (token.kind != TokenKind::word && token.kind != TokenKind::string) {
            in.fail_expected(what);
            return {};
        }
        in.take();
        return {token.kind == TokenKind::string ? token.unquoted() : std::string(token.text), in.location_of(token)};
    }

    Expr call(std::string_view what) {
        const bool is_quoted = in.peek().kind == TokenKind::string;
        const Location start = in.here();
        Expr expr{.op = Op::name, .location = start, .name = any_name(what).text};
        if (in.at("(")) {
            expr.operands = arguments();
            expr.location = in.since(start);
        }
        if (is_quoted) {
            wrap(Op::form, expr);
            expr.name = "\"";
        }
        return expr;
    }

    Expr event() {
        Expr expr{.op = Op::form, .location = in.location_of(in.take()), .name = "<>"};
        append(expr, call("an input"));
        if (in.accept("with")) {
            do {
                append(expr, call("an output"));
            } while (in.accept(","));
        }
        in.expect(">", "an event is written '<input>' or '<input with output, output>'");
        expr.location = in.since(expr.location);
        return expr;
    }

    Expr joined(Op op, std::initializer_list<std::string_view> spellings, const std::function<Expr()>& operand) {
        Expr expr = operand();
        if (in.at_any(spellings)) {
            wrap(op, expr);
        }
        while (in.accept_any(spellings)) {
            append(expr, operand());
        }
        return expr;
    }

    Expr formula() {
        Expr expr = joined(Op::conjunction, {"and", "&&"}, [&] { return concatenation(factor()); });
        if (in.at_any({"or", "||"})) {
            in.fail(in.here(), "formulas have no 'or'", "write an axiom for each case, or 'not (not f and not g)'");
        }
        return expr;
    }

    Expr factor() {
        const Parser::Nesting nesting(in);
        Expr expr{.op = Op::name, .location = in.here()};
        if (in.at("<")) {
            expr = event();
        } else if (in.accept_any({"not", "!"})) {
            expr.op = Op::negation;
            append(expr, concatenation(factor()));
        } else if (in.accept("(")) {
            expr = formula();
            in.expect(")");
        } else if (in.at_name()) {
            expr.name = in.take().text;
        } else {
            in.fail_expected("a formula", "as in 'T', '<input with output>' or the name of a variable");
        }
        return expr;
    }

    Expr concatenation(Expr expr) {
        const auto goes_on = [&] { return in.accept(".") || in.at_any({"<", "(", "not", "!"}) || in.at_name(); };
        if (goes_on()) {
            wrap(Op::form, expr);
            expr.name = "..";
            do {
                append(expr, factor());
            } while (goes_on());
        }
        return expr;
    }

    /// `=>` ends the conditions, so an implication has only its word.
    Expr expression() override {
        Expr expr = joined(Op::disjunction, {"or", "||"},
                           [&] { return joined(Op::conjunction, {"and", "&&"}, [&] { return negation(); }); });
        if (in.accept("implies")) {
            const Parser::Nesting nesting(in);
            wrap(Op::implication, expr);
            append(expr, expression());
        }
        return expr;
    }

    Expr primary() override {
        if (in.at("<")) {
            return concatenation(event());
        }
        Expr expr = in.peek().kind == TokenKind::string ? call("a name") : ExprParser::primary();
        return in.at(".") ? concatenation(std::move(expr)) : expr;
    }

    Syntax syntax_;
};

}  // namespace

Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    Parser parser(all_of(source), diagnostics, {"intention", "helper", "var", "with", "in", "then", "else"});
    return Reader(parser).file();
}

}  // namespace lockstep::testing::intentions
