#include "notations/poosl/expr_parser.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"

namespace lockstep::poosl {
namespace {

using data::TokenKind;

// The words that open a section, such as `ports` and `init`, may be names too.
constexpr std::array keywords{"abort",  "and",     "case",   "cluster", "currentTime", "data",   "default", "delay",
                              "do",     "else",    "false",  "fi",      "if",          "import", "inf",     "interrupt",
                              "les",    "nan",     "native", "new",     "nil",         "od",     "or",      "importlib",
                              "par",    "process", "rap",    "return",  "sel",         "self",   "skip",    "switch",
                              "system", "then",    "true",   "while",   "with"};

struct Operator {
    std::string_view text;
    Op op;
    int level;  // for a method, its number of arguments
};

constexpr int tightest = 2;
constexpr std::array<Operator, 14> operators{{{"=", Op::equal, 0},
                                              {"!=", Op::unequal, 0},
                                              {"==", Op::identical, 0},
                                              {"!==", Op::not_identical, 0},
                                              {"<", Op::less, 0},
                                              {"<=", Op::at_most, 0},
                                              {">", Op::greater, 0},
                                              {">=", Op::at_least, 0},
                                              {"+", Op::add, 1},
                                              {"-", Op::subtract, 1},
                                              {"&", Op::and_, 1},
                                              {"|", Op::or_, 1},
                                              {"*", Op::multiply, tightest},
                                              {"/", Op::divide, tightest}}};
constexpr std::array<Operator, 6> methods{{{"not", Op::not_, 0},
                                           {"abs", Op::abs, 0},
                                           {"div", Op::divide, 1},
                                           {"modulo", Op::modulo, 1},
                                           {"min", Op::min, 1},
                                           {"max", Op::max, 1}}};

constexpr const char* data_hint = "the data of a model are Booleans, Integers, Strings and nil";

template <class... Operands>
std::vector<Expr> list_of(Operands... operands) {
    std::vector<Expr> list;
    (list.push_back(std::move(operands)), ...);
    return list;
}

/// Whether most other languages would group `operand`, under `op`, in another way.
bool surprises(Op op, const Expr& operand) {
    return !operand.bracketed && ((is_comparison(op) && operand.op == Op::and_) ||
                                  ((is_comparison(op) || op == Op::and_) && operand.op == Op::or_));
}

}  // namespace

ExprParser::ExprParser(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics,
                       std::vector<std::string>& strings)
    : Parser(all_of(source), diagnostics), strings_(strings) {
    set_dialect(data::Dialect::poosl);
}

bool ExprParser::at_identifier(std::size_t ahead) {
    return peek(ahead).kind == TokenKind::word && std::ranges::find(keywords, peek(ahead).text) == keywords.end();
}

Name ExprParser::identifier(std::string_view what) {
    if (!at_identifier()) {
        fail_expected(what, peek().kind == TokenKind::word ? in_quotes(peek().text) + " is a keyword of POOSL"
                                                           : "a name is a letter, then letters, digits or '_'");
    }
    const data::Token token = take();
    return {std::string(token.text), location_of(token)};
}

void ExprParser::refuse(const Location& location, std::string_view construct, std::string hint) {
    fail(location, fmt::format("{} is outside the supported subset of POOSL", construct), std::move(hint));
}

Expr ExprParser::combine(Op op, const Location& start, std::vector<Expr> operands) {
    Expr expr{op, since(start), std::move(operands)};
    for (const Expr& operand : expr.operands) {
        expr.depth = std::max(expr.depth, operand.depth + 1);
    }
    if (expr.depth > max_depth) {
        fail(start, fmt::format("this expression is more than {} operators deep", max_depth),
             "group its operands with brackets");
    }
    return expr;
}

Expr ExprParser::expression() {
    const Location start = here();
    std::vector<Expr> parts;
    do {
        parts.push_back(single_expression());
    } while (accept(";"));
    return parts.size() == 1 ? std::move(parts.front()) : combine(Op::sequence, start, std::move(parts));
}

Expr ExprParser::single_expression() {
    const Nesting nesting(*this);
    if (!at(":=", 1)) {
        return binary(0);
    }
    const Location start = here();
    Expr target = variable();
    take();
    return combine(Op::assign, start, list_of(std::move(target), single_expression()));
}

Expr ExprParser::variable() { return {Op::variable, identifier("a variable").location}; }

std::vector<Expr> ExprParser::arguments() {
    std::vector<Expr> list;
    expect("(");
    if (!at(")")) {
        do {
            list.push_back(expression());
        } while (accept(","));
    }
    expect(")");
    return list;
}

Expr ExprParser::binary(int level) {
    const Location start = here();
    const auto operand = [&] { return level == tightest ? method_calls() : binary(level + 1); };
    Expr left = operand();
    while (true) {
        if (at_any({"&&", "||"})) {
            fail(here(), "POOSL has no operator " + in_quotes(peek().text), "write '&' or '|', as in (a < b) & c");
        }
        const auto* const found = std::ranges::find(operators, peek().text, &Operator::text);
        if (found == operators.end() || found->level != level) {
            return left;
        }
        const Location symbol = location_of(take());
        left = combine(found->op, start, list_of(std::move(left), operand()));
        if (surprises(left.op, left.operands[0]) || surprises(left.op, left.operands[1])) {
            diagnostics().warning(symbol, fmt::format("this '{}' applies after the '&' or '|' beside it", found->text),
                                  "'&' and '|' bind like '+', from left to right; brackets say what is meant");
        }
    }
}

/// Nothing ends a method, so in `x := y Next()()` only the second pair of brackets tells that `y` has no method `Next`.
bool ExprParser::at_method_heading() {
    std::size_t ahead = 2;
    while (at_identifier(ahead) || at(",", ahead) || at(":", ahead)) {
        ++ahead;
    }
    return at("(", 1) && at(")", ahead) && at("(", ahead + 1);
}

Expr ExprParser::method_calls() {
    const Location start = here();
    Expr expr = unary();
    while (at_identifier() && !at_method_heading()) {
        if (at(":=", 1) || at("!", 1) || at("?", 1)) {
            fail_expected("';'", "put ';' between two statements");
        }
        const Name name = identifier("a method");
        std::vector<Expr> operands = at("(") ? arguments() : std::vector<Expr>();
        const auto* const found = std::ranges::find(methods, name.text, &Operator::text);
        if (found == methods.end() || found->level != std::ssize(operands)) {
            refuse(name.location, "the data method " + in_quotes(name.text),
                   "there are not, abs, div(i), modulo(i), min(i) and max(i)");
            break;
        }
        operands.insert(operands.begin(), std::move(expr));
        expr = combine(found->op, start, std::move(operands));
    }
    return expr;
}

Expr ExprParser::unary() {
    const Location start = here();
    if (at("+") && peek(1).kind == TokenKind::number) {
        take();
    } else if (at_any({"-", "!"})) {
        const Op op = take().text == "-" ? Op::negate : Op::not_;
        return combine(op, start, list_of(primary()));
    }
    const bool is_loop = at("while");
    if (!accept_any({"if", "while"})) {
        return primary();
    }
    std::vector<Expr> operands = list_of(expression());
    expect(is_loop ? "do" : "then");
    operands.push_back(expression());
    if (!is_loop) {
        operands.push_back(accept("else") ? expression() : Expr{.location = since(start)});
    }
    expect(is_loop ? "od" : "fi");
    return combine(is_loop ? Op::while_ : Op::if_, start, std::move(operands));
}

Expr ExprParser::primary() {
    Expr expr{.location = here()};
    if (at_identifier()) {
        return variable();
    }
    if (accept("(")) {
        expr = expression();
        expr.bracketed = true;
        expect(")");
    } else if (peek().kind == TokenKind::number && !at(".", 1)) {
        expr.value = integer_constant();
    } else if (peek().kind == TokenKind::string) {
        expr.value = string_constant();
    } else if (at_any({"true", "false"})) {
        expr.value = boolean(take().text == "true");
    } else if (peek().kind == TokenKind::number || at_any({".", "nan", "inf"})) {
        refuse(here(), "a Real or Float constant", data_hint);
    } else if (at_any({"'", "${"})) {
        refuse(here(), at("'") ? "a Char constant" : "an environment variable", data_hint);
    } else if (at_any({"new", "self", "currentTime", "return"})) {
        refuse(here(), in_quotes(peek().text), data_hint);
    } else if (at("switch")) {
        refuse(here(), "'switch' as an expression", "use the 'switch' statement, or an 'if' expression");
    } else if (!accept("nil")) {
        fail_expected("an expression", at_any({"fi", "od", "les", "rap", "or", "and", "else", "with", "}", ")"})
                                           ? "';' stands between two statements, and never after the last"
                                           : "an operand is a constant, a variable or an expression in brackets");
    }
    return expr;
}

Value ExprParser::integer_constant() {
    const Location location = here();
    const std::string text = absl::AsciiStrToLower(std::string(take().text));
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : 10;
    const char* const end = text.data() + text.size();
    std::uint64_t n = 0;
    unsigned exponent = 0;
    auto read = std::from_chars(text.data() + (base == 10 ? 0 : 2), end, n, base);
    if (read.ec == std::errc() && base == 10 && *read.ptr == 'e') {
        read = std::from_chars(read.ptr + 1, end, exponent);
    }
    for (; exponent > 0 && n > 0 && n <= max_integer; --exponent) {
        n *= 10;
    }
    if (read.ec != std::errc() || read.ptr != end || n > max_integer) {
        fail(location, in_quotes(location.text()) + " is not an Integer up to 10^18",
             "write it like 42, 1e3, 0x2A or 0b101");
        return nil;
    }
    return integer(static_cast<std::int64_t>(n));
}

Value ExprParser::string_constant() {
    const Location location = here();
    const std::string_view raw = take().text;
    std::string text;
    for (std::size_t i = 1; i + 1 < raw.size(); ++i) {
        if (raw[i] != '\\') {
            text += raw[i];
        } else if (const auto at = std::string_view("ntvbrfa\\?'\"").find(raw[++i]); at != std::string_view::npos) {
            text += "\n\t\v\b\r\f\a\\?'\""[at];
        } else {
            unsigned code = 0;
            const std::string_view digits = raw.substr(i + 1, 2);
            const char* const after = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
            if (raw[i] != 'x' || code == 0) {
                fail(location, "this String has an unknown escape", R"(write a backslash as \\)");
            }
            utf8::unchecked::append(code, std::back_inserter(text));
            i += after - digits.data();
        }
    }
    const auto [entry, added] = string_values_.try_emplace(text, string_at(strings_.size()));
    if (added) {
        strings_.push_back(text);
    }
    return entry->second;
}

}  // namespace lockstep::poosl
