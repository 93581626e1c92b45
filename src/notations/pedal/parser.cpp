#include "notations/pedal/parser.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/expr_parser.hpp"
#include "logic/property_parser.hpp"

namespace lockstep::pedal {
namespace {

/// The part of the data language that needs nothing but Booleans and enumerations.
class ConditionParser : public data::ExprParser {
  public:
    using ExprParser::ExprParser;

  private:
    data::Expr primary() override {
        const Location start = in.here();
        if (in.at_name() || in.at_any({"true", "false"})) {
            return {.op = data::Op::name, .location = start, .name = std::string(in.take().text)};
        }
        if (in.at_any({"(", "not", "!"})) {
            return ExprParser::primary();
        }
        if (in.peek().kind == data::TokenKind::number) {
            in.fail(start, "numbers are not supported", "a Boolean is 'true' or 'false'");
        }
        in.fail_expected("an expression", "an expression is a name, a comparison, or several joined by 'and' or 'or'");
        return {.location = start};
    }

    data::Expr comparison() override {
        data::Expr expr = primary();
        if (in.at_any({"==", "!="})) {
            wrap(in.take().text == "==" ? data::Op::equal : data::Op::not_equal, expr);
            append(expr, primary());
        }
        if (in.at_any({"==", "!="})) {
            in.fail(in.here(), "comparisons cannot be chained", "join them with 'and', or use brackets");
        } else if (in.at_any({"<", ">", "<=", ">=", "+", "-", "*", "/"})) {
            in.fail(in.here(), in_quotes(in.peek().text) + " is not supported: there are no numbers",
                    "values are compared with '==' and '!='");
        } else if (in.at("%")) {
            in.fail(in.here(), "unexpected character '%'", "a comment starts with '//'");
        }
        reject_foreign_operator();
        return expr;
    }
};

class PedalParser {
  public:
    PedalParser(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics)
        : in_(all_of(source), diagnostics, {"InActions", "Init", "Rule", "guard", "do", "if", "then", "else", "fi"}) {}

    Syntax parse() {
        syntax_.start = in_.here();
        while (!in_.at_end()) {
            section();
            in_.recover([this] { return at_section(); });
        }
        return std::move(syntax_);
    }

  private:
    bool at_variables() { return in_.at_any({"Boolean", "Plane"}) && in_.at("variables", 1); }
    bool at_section() { return in_.at_any({"InActions", "Init", "Rule", "property"}) || at_variables(); }

    /// Also true at a section whose heading is misspelt, so that `section` can name the mistake.
    bool at_section_end() {
        return in_.at_end() || at_section() || (in_.at(":", 1) && !in_.at("=", 2)) ||
               (in_.at("variables", 1) && in_.at(":", 2));
    }

    void section() {
        if (in_.at("InActions")) {
            heading("InActions");
            names(syntax_.actions, "an action");
        } else if (at_variables()) {
            const bool boolean = in_.take().text == "Boolean";
            heading(boolean ? "Boolean variables" : "Plane variables");
            names(boolean ? syntax_.booleans : syntax_.planes, "a variable");
        } else if (in_.at("Init")) {
            heading("Init");
            while (!at_section_end()) {
                syntax_.init.push_back(assignment());
            }
        } else if (in_.at("Rule")) {
            rule();
        } else if (in_.at("property")) {
            syntax_.properties.push_back(logic::parse_declaration(in_));
        } else {
            unknown_section();
        }
    }

    void unknown_section() {
        const std::array<std::string, 6> headings{"InActions", "Boolean variables", "Plane variables", "Init",
                                                  "Rule",      "property"};
        std::string found(in_.peek().text);
        if (in_.peek(1).kind == data::TokenKind::word && in_.at(":", 2) && suggestion(found, headings).empty()) {
            found += fmt::format(" {}", in_.peek(1).text);
        }
        const std::string hint = suggestion(found, headings, "a section starts with " + listed(headings, "or"));
        if (in_.at("variables", 1)) {
            in_.fail(in_.here(), in_quotes(found) + " are not supported", hint);
        }
        in_.fail_expected("a section", hint);
    }

    void heading(const std::string& name) {
        const Location location = in_.location_of(in_.take());
        if (const auto [first, added] = headings_.try_emplace(name, location); !added) {
            in_.diagnostics().error(location, fmt::format("a second '{}' section", name),
                                    fmt::format("join it to the one on line {}", first->second.position().line));
        }
        in_.expect(":", fmt::format("the section starts '{}:'", name));
    }

    void names(std::vector<data::Name>& list, std::string_view what) {
        while (!at_section_end()) {
            list.push_back(in_.expect_name(what));
            note_declaration(list.back().location,
                             &list == &syntax_.actions ? SymbolKind::event : SymbolKind::variable);
            if (in_.at("(")) {
                in_.fail(in_.here(), "parameters are not supported", "declare a name for each value");
            }
            in_.accept(",");
        }
    }

    void rule() {
        constexpr const char* form = "a rule is written 'Rule: ACTION guard: EXPR do: STATEMENTS'";
        Rule& rule = syntax_.rules.emplace_back();
        in_.take();
        in_.expect(":", form);
        rule.action = in_.expect_name("an action");
        in_.expect("guard", form);
        in_.expect(":", form);
        rule.guard = ConditionParser(in_).expression();
        in_.expect("do", form);
        in_.expect(":", form);
        rule.body = statements();
        if (in_.at_any({"else", "fi"})) {
            in_.fail(in_.here(), in_quotes(in_.peek().text) + " has no 'if'", "each 'if' ends with one 'fi'");
        }
    }

    std::vector<Statement> statements() {
        std::vector<Statement> list;
        while (!at_section_end() && !in_.at_any({"else", "fi"})) {
            list.push_back(in_.at("if") ? conditional() : assignment());
        }
        return list;
    }

    /// Skips the rest of a broken assignment, and at least its first token.
    void recover_from_assignment(std::size_t start) {
        in_.recover([&] {
            return at_section() || (in_.peek().offset > start &&
                                    (in_.at_any({";", "if", "else", "fi"}) || (in_.at_name() && in_.at(":=", 1))));
        });
        in_.accept(";");
    }

    Statement assignment() {
        const std::size_t start = in_.peek().offset;
        if (in_.at_any({"while", "for", "elif", "elsif", "elseif"}) && !in_.at(":=", 1)) {
            in_.fail(in_.here(), in_quotes(in_.peek().text) + " is not supported",
                     "a statement is an assignment or 'if ... then ... else ... fi'");
        }
        data::Name name = in_.expect_name("a variable to assign");
        Statement statement{.target = {.op = data::Op::name, .location = name.location, .name = std::move(name.text)}};
        in_.expect(":=", "an assignment is written 'name := value;'");
        statement.value = ConditionParser(in_).expression();
        if (!in_.accept(";")) {
            const Location written = in_.since(name.location);
            in_.fail({written.source, written.end, written.end}, "expected ';' after the assignment",
                     "each assignment ends with ';'");
            recover_from_assignment(start);
        }
        return statement;
    }

    Statement conditional() {
        const data::Parser::Nesting nesting(in_);
        const Location start = in_.location_of(in_.take());
        Statement statement{.kind = Statement::Kind::conditional, .value = ConditionParser(in_).expression()};
        in_.expect("then", "a conditional is written 'if EXPR then ... else ... fi'");
        statement.then_branch = statements();
        if (in_.accept("else")) {
            statement.else_branch = statements();
        }
        if (!in_.accept("fi") && !in_.failed()) {
            in_.fail_expected("'fi'", fmt::format("the 'if' on line {} is still open", start.position().line));
        }
        in_.accept(";");
        return statement;
    }

    data::Parser in_;
    Syntax syntax_;
    std::map<std::string, Location> headings_;
};

}  // namespace

Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return PedalParser(source, diagnostics).parse();
}

}  // namespace lockstep::pedal
