#include "notations/scxml/script.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/budget.hpp"
#include "notations/scxml/tokens.hpp"

namespace lockstep::scxml {
namespace {

using SyntaxKind = Syntax::Kind;

bool starts_statement(const Token& token) {
    return token.is_any({"break", "case", "catch", "const", "continue", "debugger", "default", "do", "else", "finally",
                         "for", "if", "return", "switch", "throw", "try", "var", "while", "with"});
}

/// How tightly a binary operator binds; 0 for any other token.
int precedence_of(const Token& token) {
    const std::array levels{token.is("||"),
                            token.is("&&"),
                            token.is("|"),
                            token.is("^"),
                            token.is("&"),
                            token.is_any({"==", "!=", "===", "!=="}),
                            token.is_any({"<", "<=", ">", ">=", "in", "instanceof"}),
                            token.is_any({"<<", ">>", ">>>"}),
                            token.is_any({"+", "-"}),
                            token.is_any({"*", "/", "%"})};
    const auto* const found = std::ranges::find(levels, true);
    return found == levels.end() ? 0 : static_cast<int>(found - levels.begin()) + 1;
}

Syntax number_of(std::string_view text) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    if (!is_hex && text.size() > 1 && text.front() == '0' && text[1] != '.') {
        return {SyntaxKind::literal};  // octal in some engines
    }
    text.remove_prefix(is_hex ? 2 : 0);
    Syntax made{SyntaxKind::number};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), made.number, is_hex ? 16 : 10);
    const std::string_view rest = text.substr(end - text.data());
    const bool is_whole = rest.empty() || (rest.front() == '.' && rest.find_first_not_of('0', 1) == std::string::npos);
    return error == std::errc() && is_whole && made.number <= max_safe_integer ? made : Syntax{SyntaxKind::literal};
}

template <class... Operands>
Syntax node(SyntaxKind kind, std::string text, Operands... operands) {
    Syntax made{kind, std::move(text)};
    (made.operands.push_back(std::move(operands)), ...);
    return made;
}

/// Once it has given up, every token is the end.
class ScriptParser {
  public:
    explicit ScriptParser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

    Syntax whole_expression() {
        if (at_end() || starts_statement(peek())) {
            return {SyntaxKind::invalid};
        }
        Syntax read = expression();
        accept(";");
        return at_end() && !has_given_up_ ? std::move(read) : Syntax{};
    }

    std::optional<std::vector<Statement>> script() {
        while (!at_end()) {
            nodes_ = 0;
            if (peek().is("function")) {
                statements_.push_back({peek(1).text, primary()});
            } else if (!accept(";")) {
                statement();
                require(peek().starts_line || accept(";"));
            }
        }
        return has_given_up_ ? std::nullopt : std::optional(std::move(statements_));
    }

  private:
    static constexpr std::size_t max_nodes = 1000;  // of one expression, which also bounds its depth

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    bool at_end() const { return peek().kind == Token::Kind::end; }

    const Token& take() {
        checkpoint();
        const Token& token = peek();
        next_ += at_end() ? 0 : 1;
        return token;
    }

    bool accept(std::string_view text) { return peek().is(text) && take().is(text); }

    void require(bool holds) {
        if (!holds) {
            has_given_up_ = true;
            next_ = tokens_.size() - 1;
        }
    }

    std::string word() {
        require(peek().kind == Token::Kind::word);
        return take().text;
    }

    void statement() {
        if (accept("var") || accept("let") || accept("const")) {
            do {
                Statement& made = statements_.emplace_back(Statement{word()});
                made.value = accept("=") ? std::optional(expression()) : std::nullopt;
            } while (accept(","));
            return;
        }
        require(!peek().is("{"));
        std::string op = peek().counts() ? take().text : "";
        Syntax place = op.empty() ? expression() : suffixed();
        if (op.empty() && (peek().assigns() || (peek().counts() && !peek().starts_line))) {
            op = take().text;
        }
        if (op.empty()) {
            statements_.push_back({{}, std::move(place)});
            return;
        }
        const std::string target = place.kind == SyntaxKind::name ? place.text : "";
        Syntax value = op.ends_with('=') ? expression() : Syntax{.kind = SyntaxKind::number, .number = 1};
        if (target.empty()) {
            value = {};
        } else if (!op.ends_with('=')) {
            value = node(SyntaxKind::binary, op.substr(1), node(SyntaxKind::unary, "+", std::move(place)),
                         std::move(value));
        } else if (op != "=") {
            value = node(SyntaxKind::binary, op.substr(0, op.size() - 1), std::move(place), std::move(value));
        }
        statements_.push_back({target, std::move(value)});
    }

    Syntax expression() {
        Syntax condition = binary(1);
        if (!accept("?")) {
            return condition;
        }
        Syntax then = expression();
        require(accept(":"));
        return node(SyntaxKind::conditional, {}, std::move(condition), std::move(then), expression());
    }

    Syntax binary(int loosest) {
        Syntax left = unary();
        for (int level = precedence_of(peek()); level >= loosest; level = precedence_of(peek())) {
            const std::string op = take().text;
            left = node(SyntaxKind::binary, op, std::move(left), binary(level + 1));
        }
        return left;
    }

    Syntax unary() {
        require(++nodes_ <= max_nodes);
        if (!peek().is_any({"!", "-", "+", "~", "typeof", "void", "new"})) {
            return suffixed();
        }
        const std::string op = take().text;
        Syntax operand = unary();
        return op == "new" ? Syntax{} : node(SyntaxKind::unary, op, std::move(operand));
    }

    Syntax suffixed() {
        Syntax read = primary();
        while (peek().is_any({".", "[", "("})) {
            require(++nodes_ <= max_nodes);
            if (accept(".")) {
                read = node(SyntaxKind::member, word(), std::move(read));
            } else if (accept("[")) {
                const Syntax index = expression();
                require(accept("]"));
                read =
                    index.kind == SyntaxKind::string ? node(SyntaxKind::member, index.text, std::move(read)) : Syntax{};
            } else if (accept("(")) {
                read = node(SyntaxKind::call, {}, std::move(read));
                while (!at_end() && !peek().is(")")) {
                    read.operands.push_back(expression());
                    require(peek().is(")") || accept(","));
                }
                require(accept(")"));
            }
        }
        return read;
    }

    /// Passes over a pair of brackets. What a function writes is unknown at all times, so only there may it assign.
    void skip_brackets(bool is_function) {
        require(peek().is_any({"(", "[", "{"}));
        std::size_t depth = 0;
        do {
            require(!at_end() && (is_function || !(peek().assigns() || peek().counts())));
            const Token& token = take();
            depth += token.is_any({"(", "[", "{"}) ? 1 : 0;
            depth -= token.is_any({")", "]", "}"}) ? 1 : 0;
        } while (depth > 0 && !has_given_up_);
    }

    Syntax primary() {
        if (accept("(")) {
            Syntax inner = expression();
            require(accept(")"));
            return inner;
        }
        if (accept("function")) {
            next_ += peek().kind == Token::Kind::word ? 1 : 0;
            skip_brackets(true);
            skip_brackets(true);
            return {SyntaxKind::literal};
        }
        if (peek().is_any({"[", "{"})) {
            const std::size_t start = next_;
            skip_brackets(false);
            const bool computes = std::any_of(tokens_.begin() + start, tokens_.begin() + next_,
                                              [](const Token& token) { return token.is_any({"(", "."}); });
            return {computes ? SyntaxKind::opaque : SyntaxKind::literal};
        }
        require(!at_end() && peek().kind != Token::Kind::symbol && !starts_statement(peek()) &&
                !peek().is_any({"class", "delete"}));
        const Token& token = take();
        return token.kind == Token::Kind::number   ? number_of(token.text)
               : token.kind == Token::Kind::string ? Syntax{SyntaxKind::string, token.text}
               : token.kind == Token::Kind::word   ? Syntax{SyntaxKind::name, token.text}
                                                   : Syntax{SyntaxKind::literal};
    }

    std::vector<Token> tokens_;
    std::vector<Statement> statements_;
    std::size_t next_ = 0;
    std::size_t nodes_ = 0;
    bool has_given_up_ = false;
};

}  // namespace

Syntax parse_expression(std::string_view code) {
    std::optional<std::vector<Token>> tokens = tokens_of(code);
    return tokens ? ScriptParser(std::move(*tokens)).whole_expression() : Syntax{};
}

std::optional<std::vector<Statement>> parse_script(std::string_view code) {
    std::optional<std::vector<Token>> tokens = tokens_of(code);
    return tokens ? ScriptParser(std::move(*tokens)).script() : std::nullopt;
}

}  // namespace lockstep::scxml
