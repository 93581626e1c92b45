#include "notations/custom/reader/term_parser.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "data/type.hpp"

namespace lockstep::custom::reader {
namespace {

using ast::Term;
using Kind = Term::Kind;

enum class Power : std::uint8_t {
    none,
    disjunction,
    conjunction,
    negation,
    comparison,
    joining,
    range,
    sum,
    product,
    sign
};

Power tighter(Power power) { return static_cast<Power>(static_cast<int>(power) + 1); }

/// Where the brace is that closes the one which the text starts with.
std::size_t closing_brace(std::string_view text) {
    for (std::size_t at = 0, depth = 0; at < text.size() && text[at] != '\\'; ++at) {
        if (text[at] == '{') {
            ++depth;
        } else if (text[at] == '}' && --depth == 0) {
            return at;
        }
    }
    return std::string_view::npos;
}

class TermParser {
  public:
    explicit TermParser(Tokens& in) : in_(in) {}

    Term term(Power least = Power::disjunction) {
        const Tokens::Level level(in_);
        const Location start = in_.here();
        Term left = prefixed();
        for (Power power = infix_power(); power >= least; power = infix_power()) {
            Term whole{.kind = Kind::infix, .location = start, .name = in_.take_name()};
            if (whole.name.text == "not" || power == Power::joining) {
                in_.take();
                whole.name = {power == Power::joining ? "++" : "not in", in_.since(whole.name.location)};
            }
            whole.operands.push_back(std::move(left));
            whole.operands.push_back(term(tighter(power)));
            left = finished(std::move(whole));
            if (power == Power::comparison && infix_power() == power) {
                in_.fail(in_.here(), "comparisons cannot be chained", "join them with 'and'");
            }
        }
        if (in_.at_any({"&&", "||"})) {
            in_.fail(in_.here(), "there is no operator " + in_quotes(in_.peek().text),
                     in_.at("&&") ? "write 'and'" : "write 'or'");
        }
        return left;
    }

  private:
    Power infix_power() {
        if (in_.at_line()) {
            return Power::none;
        }
        if (in_.at_run("+", 2)) {
            return Power::joining;
        }
        if (in_.at_any({"==", "!=", "<", "<=", ">", ">=", "in"}) || (in_.at("not") && in_.at("in", 1))) {
            return Power::comparison;
        }
        for (const auto& [text, power] :
             std::initializer_list<std::pair<std::string_view, Power>>{{"or", Power::disjunction},
                                                                       {"and", Power::conjunction},
                                                                       {"..", Power::range},
                                                                       {"+", Power::sum},
                                                                       {"-", Power::sum},
                                                                       {"*", Power::product},
                                                                       {"/", Power::product},
                                                                       {"%", Power::product}}) {
            if (in_.at(text)) {
                return power;
            }
        }
        return Power::none;
    }

    /// With its extent and its height.
    Term finished(Term term) {
        term.location = in_.since(term.location);
        std::size_t below = 0;
        for (const Term& operand : term.operands) {
            below = std::max(below, operand.height);
        }
        for (const ast::Premise& premise : term.premises) {
            below = std::max({below, premise.left.height, premise.right.height});
        }
        const bool is_row = term.kind == Kind::list || term.kind == Kind::open_list || term.kind == Kind::map;
        term.height =
            below + 1 + term.premises.size() + (is_row ? std::min(term.operands.size(), ast::max_list_height) : 0);
        if (term.height > ast::max_height) {
            in_.fail(term.name.location ? term.name.location : term.location,
                     fmt::format("this expression is more than {} operations deep", ast::max_height),
                     "that is the limit; move a part of it to a function");
        }
        return term;
    }

    Term prefixed() {
        Term whole{.location = in_.here()};
        if (in_.accept("if")) {
            whole.kind = Kind::conditional;
            whole.operands.push_back(term());
            in_.expect("then", "write 'if CONDITION then A else B'");
            whole.operands.push_back(term());
            in_.expect("else", "a conditional needs a value for both cases");
            whole.operands.push_back(term());
        } else if (in_.at("-") && in_.peek(1).kind == data::TokenKind::number) {
            in_.take();
            whole.kind = Kind::number;
            whole.number = -number();
        } else if (in_.at_any({"not", "-"}) && !in_.at_line()) {
            whole.kind = Kind::prefix;
            whole.name = in_.take_name();
            whole.operands.push_back(term(whole.name.text == "not" ? Power::negation : Power::sign));
        } else {
            return indexed();
        }
        return finished(std::move(whole));
    }

    Term indexed() {
        const Location start = in_.here();
        Term left = primary();
        while (in_.at("[") || (in_.at(".") && in_.peek(1).kind == data::TokenKind::word)) {
            Term whole{.kind = Kind::index, .location = start};
            whole.operands.push_back(std::move(left));
            if (in_.accept("[")) {
                whole.operands.push_back(term());
                if (in_.accept(":=")) {
                    whole.kind = Kind::update;
                    whole.operands.push_back(term());
                }
                in_.expect("]");
            } else {
                whole.kind = Kind::call;
                whole.name = in_.take_name();
                whole.operands.push_back({.kind = Kind::text, .location = in_.here(), .name = in_.take_name()});
            }
            left = finished(std::move(whole));
        }
        return left;
    }

    Term primary() {
        Term whole{.location = in_.here()};
        if (in_.peek().kind == data::TokenKind::number) {
            whole.kind = Kind::number;
            whole.number = number();
        } else if (in_.at_text()) {
            text(whole);
        } else if (in_.at_any({"true", "false", "model", "_"})) {
            whole.kind = in_.at("model") ? Kind::model : in_.at("_") ? Kind::wildcard : Kind::truth;
            whole.name = in_.take_name();
        } else if (in_.accept("exists")) {
            whole.kind = Kind::exists;
            in_.expect("(", "write 'exists(PREMISES)'");
            whole.premises = parse_premises(in_);
            in_.expect(")");
        } else if (in_.accept("(")) {
            whole.kind = Kind::tuple;
            whole.operands = arguments();
            if (whole.operands.size() == 1) {
                return std::move(whole.operands.front());
            }
            if (whole.operands.empty()) {
                in_.fail(in_.since(whole.location), "a tuple has at least two parts");
            }
        } else if (in_.accept("[")) {
            list(whole);
        } else if (in_.accept("{")) {
            map(whole);
        } else if (in_.at_word() && !(in_.at_declaration() && in_.starts_line())) {
            named(whole);
        } else {
            in_.fail_expected("an expression", in_.at("!") ? "write 'not'" : "");
        }
        return finished(std::move(whole));
    }

    std::vector<Term> arguments() {
        return in_.row_until(")", [&] { return term(); });
    }

    void named(Term& whole) {
        whole.kind = in_.at_upper() ? Kind::construct : in_.at("(", 1) ? Kind::call : Kind::variable;
        whole.name = in_.take_name();
        if (in_.accept("(")) {
            whole.operands = arguments();
        } else if (whole.kind == Kind::variable && in_.accept("@")) {
            whole.kind = Kind::alias;
            whole.operands.push_back(term(Power::sign));
        }
    }

    std::int64_t number() {
        const ast::Name digits = in_.take_name();
        std::int64_t value = 0;
        if (digits.text.find_first_not_of("0123456789") != std::string::npos) {
            in_.fail(digits.location, in_quotes(digits.text) + " is not a number", "write it in decimal digits");
        } else if (!absl::SimpleAtoi(digits.text, &value) || value > data::max_magnitude) {
            in_.fail(digits.location, "this number is too large", "the limit is " + format_count(data::max_magnitude));
        }
        return value;
    }

    void list(Term& whole) {
        whole.kind = Kind::list;
        while (!in_.at("]")) {
            whole.operands.push_back(term());
            if (!in_.accept(",")) {
                break;
            }
        }
        if (whole.operands.size() == 1 && in_.accept("for")) {
            whole.kind = Kind::list_comprehension;
            whole.premises = parse_premises(in_);
        } else if (in_.accept("|")) {
            whole.kind = Kind::open_list;
            whole.operands.push_back(term());
        }
        in_.expect("]", in_.at("if") ? "a condition is a premise: write ',' for 'if'" : "");
    }

    void map(Term& whole) {
        whole.kind = Kind::map;
        while (!in_.at("}")) {
            whole.operands.push_back(term());
            in_.expect(":", "a map is written {KEY: VALUE, ...}; for a set, use a list and 'sort'");
            whole.operands.push_back(term());
            if (!in_.accept(",")) {
                break;
            }
        }
        if (whole.operands.size() == 2 && in_.accept("for")) {
            whole.kind = Kind::map_comprehension;
            whole.premises = parse_premises(in_);
        }
        in_.expect("}");
    }

    void text(Term& whole) {
        const Location quoted = in_.location_of(in_.take());
        const std::string_view raw = quoted.text();
        const auto part = [&](std::size_t from, std::size_t to) {
            return Location{quoted.source, quoted.begin + from, quoted.begin + to};
        };
        std::string piece;
        for (std::size_t at = 1; at + 1 < raw.size() && !in_.failed(); ++at) {
            if (raw[at] == '\\') {
                piece += raw[++at];
                if (std::string_view(R"("\{})").find(raw[at]) == std::string_view::npos) {
                    in_.fail(part(at - 1, at), "this backslash escapes nothing", R"(a text has \", \\, \{ and \})");
                }
            } else if (raw[at] != '{') {
                piece += raw[at];
            } else if (const std::size_t size = closing_brace(raw.substr(at)); size != std::string_view::npos) {
                add_piece(whole, std::exchange(piece, {}));
                whole.operands.push_back(embedded(part(at + 1, at + size)));
                at += size;
            } else {
                in_.fail(part(at, at + 1), "this brace is not closed",
                         R"(braces hold an expression without quotes; write \{ for the character)");
            }
        }
        whole.kind = whole.operands.empty() ? Kind::text : Kind::interpolation;
        if (whole.kind == Kind::text) {
            whole.name = {std::move(piece), quoted};
        } else {
            add_piece(whole, std::move(piece));
        }
    }

    static void add_piece(Term& whole, std::string piece) {
        if (!piece.empty()) {
            whole.operands.push_back({.kind = Kind::text, .location = whole.location, .name = {std::move(piece), {}}});
        }
    }

    Term embedded(const Location& part) {
        constexpr const char* hint = R"(braces in a text hold an expression; write \{ for the character)";
        Tokens inner(part, in_.diagnostics(), in_.depth());
        if (inner.at_end()) {
            inner.fail_expected("an expression", hint);
        }
        Term value = parse_term(inner);
        inner.expect_end(hint);
        return value;
    }

    Tokens& in_;
};

}  // namespace

ast::Term parse_term(Tokens& in) { return TermParser(in).term(); }

ast::Premise parse_premise(Tokens& in) {
    ast::Premise premise{.location = in.here(), .left = parse_term(in)};
    if (in.at_any({"=", "->"})) {
        premise.kind = in.take().text == "=" ? ast::Premise::Kind::match : ast::Premise::Kind::goal;
        premise.right = parse_term(in);
    }
    premise.location = in.since(premise.location);
    return premise;
}

std::vector<ast::Premise> parse_premises(Tokens& in) {
    std::vector<ast::Premise> premises;
    do {
        in.limit_row(premises.size(), "premises");
        premises.push_back(parse_premise(in));
    } while (in.accept(",") && !in.at_line());
    return premises;
}

}  // namespace lockstep::custom::reader
