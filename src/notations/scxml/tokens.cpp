#include "notations/scxml/tokens.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::scxml {
namespace {

using TokenKind = Token::Kind;
constexpr std::size_t nowhere = std::string_view::npos;

// A symbol stands before the shorter ones that it starts with.
constexpr std::array long_symbols{
    ">>>=", "===", "!==", ">>>", "<<=", ">>=", "**=", "&&=", "||=", "?\?=", "...", "==", "!=", "<=", ">=", "&&", "||",
    "??",   "?.",  "++",  "--",  "+=",  "-=",  "*=",  "/=",  "%=",  "&=",   "|=",  "^=", "<<", ">>", "**", "=>"};

bool is_in_word(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$' || !absl::ascii_isascii(c); }

/// Whether a token may be the last of an operand, so that a `/` after it divides.
bool ends_operand(const Token& token) {
    return token.kind == TokenKind::symbol ? token.is_any({")", "]", "}", "++", "--"})
                                           : !token.is_any({"return", "typeof", "case", "in", "of", "else", "do",
                                                            "void", "delete", "throw", "new", "var", "let", "const"});
}

/// The length of the string, template or regular expression that the text starts with.
std::size_t quoted_length(std::string_view text) {
    bool in_class = false;
    for (std::size_t i = 1; i < text.size() && (text[i] != '\n' || text[0] == '`'); ++i) {
        if (text[i] == '\\') {
            ++i;
        } else if (text[i] == text[0] && !in_class) {
            return i + 1;
        } else if (text[0] == '/' && (text[i] == '[' || text[i] == ']')) {
            in_class = text[i] == '[';
        }
    }
    return nowhere;
}

Token string_of(std::string_view inner) {
    constexpr std::string_view escapes = "nrt\\'\"/";
    constexpr std::string_view meanings = "\n\r\t\\'\"/";
    Token token{TokenKind::string};
    for (std::size_t i = 0; i < inner.size(); ++i) {
        if (inner[i] != '\\') {
            token.text += inner[i];
        } else if (const std::size_t place = escapes.find(inner[++i]); place != nowhere) {
            token.text += meanings[place];
        } else {
            return {TokenKind::other};
        }
    }
    return token;
}

/// The token that the text starts with, and its length.
std::pair<Token, std::size_t> first_token(std::string_view text, bool after_operand) {
    const char first = text.front();
    if (first == '"' || first == '\'' || first == '`' || (first == '/' && !after_operand)) {
        const std::size_t size = quoted_length(text);
        const std::string_view whole = text.substr(0, size);
        const bool hides_code = first == '`' && whole.find("${") != nowhere && whole.find_first_of("=+-(") != nowhere;
        if (size == nowhere || hides_code) {
            return {{}, nowhere};
        }
        return {first == '`' || first == '/' ? Token{TokenKind::other} : string_of(whole.substr(1, size - 2)), size};
    }
    const bool is_number =
        absl::ascii_isdigit(first) || (first == '.' && text.size() > 1 && absl::ascii_isdigit(text[1]));
    if (is_number || is_in_word(first)) {
        const std::size_t size =
            std::ranges::find_if_not(text, [&](char c) { return is_in_word(c) || (is_number && c == '.'); }) -
            text.begin();
        return {{is_number ? TokenKind::number : TokenKind::word, std::string(text.substr(0, size))}, size};
    }
    const auto* const found =
        std::ranges::find_if(long_symbols, [&](const char* symbol) { return text.starts_with(symbol); });
    const std::size_t size = found == long_symbols.end() ? 1 : std::strlen(*found);
    return {{TokenKind::symbol, std::string(text.substr(0, size))}, first == '\\' ? nowhere : size};
}

class WriteFinder {
  public:
    explicit WriteFinder(const std::vector<Token>& tokens)
        : tokens_(tokens),
          partners_(tokens.size()),
          all_deferred_(std::ranges::any_of(tokens, [](const Token& token) { return token.is_any({"=>", "class"}); })) {
    }

    Writes find() {
        for (std::size_t i = 0; i + 1 < tokens_.size(); ++i) {
            checkpoint();
            follow_brackets(i);
            const Token& token = tokens_[i];
            const bool is_global_object = token.is_any({"window", "globalThis", "global"}) ||
                                          (token.is("this") && (functions_ == 0 || tokens_[i + 1].is("[")));
            if (!before(i).is(".") && (is_global_object || token.is_any({"eval", "Function", "with"}))) {
                writes_.everything = true;
            } else if (token.assigns() || (token.counts() && i > 0 && !token.starts_line && ends_operand(before(i)) &&
                                           before(i).kind != TokenKind::symbol)) {
                add_place_before(i);
            } else if (token.counts()) {
                add_place_before(i);
                add_place_after(i);
            } else if (token.is_any({"var", "let", "const", "function", "class", "delete"}) ||
                       (token.is("(") && before(i).is("for"))) {
                add_place_after(i);
            }
        }
        return std::move(writes_);
    }

  private:
    const Token& before(std::size_t i, std::size_t steps = 1) const {
        return i < steps ? tokens_.back() : tokens_[i - steps];
    }

    void follow_brackets(std::size_t i) {
        if (tokens_[i].is_any({"(", "[", "{"})) {
            const bool is_body = tokens_[i].is("{") && before(i).is(")") &&
                                 !before(partners_[i - 1]).is_any({"if", "for", "while", "switch", "catch"});
            open_.emplace_back(i, is_body || before(i).is("function") || before(i, 2).is("function"));
            functions_ += open_.back().second ? 1 : 0;
        } else if (tokens_[i].is_any({")", "]", "}"}) && !open_.empty()) {
            partners_[i] = open_.back().first;
            functions_ -= open_.back().second ? 1 : 0;
            open_.pop_back();
        }
    }

    void add(std::size_t i) {
        checkpoint();
        if (tokens_[i].kind == TokenKind::word && (!before(i).is(".") || before(i, 2).is("this")) &&
            !tokens_[i].is_any({"var", "let", "const", "this"})) {
            (functions_ > 0 || all_deferred_ ? writes_.at_any_time : writes_.at_once).insert(tokens_[i].text);
        }
    }

    /// A name, or all the names in a pattern such as `[a, b]`. An element such as `a[i]` belongs to an object, and
    /// objects are unknown anyway.
    void add_place_before(std::size_t i) {
        if (i == 0) {
            return;
        }
        const std::size_t start = before(i).is_any({")", "]", "}"}) ? partners_[i - 1] : i - 1;
        const Token& head = before(start);
        const bool is_element =
            before(i).is("]") && (head.is("]") || (head.kind == TokenKind::word && ends_operand(head)));
        for (std::size_t at = start; at < i && !is_element; ++at) {
            add(at);
        }
    }

    void add_place_after(std::size_t i) {
        std::size_t depth = 0;
        for (std::size_t at = i + 1; at + 1 < tokens_.size(); ++at) {
            add(at);
            depth += tokens_[at].is_any({"(", "[", "{"}) && !tokens_[i].is("function") ? 1 : 0;
            depth -= tokens_[at].is_any({")", "]", "}"}) && depth > 0 ? 1 : 0;
            if (depth == 0 && !tokens_[at].is("this") && !(tokens_[at].is(".") && before(at).is("this"))) {
                return;
            }
        }
    }

    const std::vector<Token>& tokens_;
    std::vector<std::size_t> partners_;               // for a closing bracket, the one that opens it
    std::vector<std::pair<std::size_t, bool>> open_;  // each with whether it belongs to a function
    std::size_t functions_ = 0;
    bool all_deferred_;  // it has functions whose ends only a parser could find
    Writes writes_;
};

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::any_of(wanted, [&](std::string_view one) { return is(one); });
}

bool Token::assigns() const {
    return kind == TokenKind::symbol && text.ends_with('=') && !is_any({"==", "===", "!=", "!==", "<=", ">="});
}

std::optional<std::vector<Token>> tokens_of(std::string_view code) {
    std::vector<Token> tokens;
    bool starts_line = false;
    while (!code.empty()) {
        checkpoint();
        std::size_t size = 1;
        if (code.starts_with("//")) {
            size = std::min(code.find('\n'), code.size());
        } else if (code.starts_with("/*")) {
            size = code.find("*/", 2);
            size += size == nowhere ? 0 : 2;
        } else if (code.starts_with("\u00A0")) {
            size = 2;
        } else if (!absl::ascii_isspace(code.front())) {
            const bool after_operand = !tokens.empty() && ends_operand(tokens.back());
            std::tie(tokens.emplace_back(), size) = first_token(code, after_operand);
            tokens.back().starts_line = std::exchange(starts_line, false);
        }
        if (size == nowhere) {
            return std::nullopt;
        }
        starts_line = starts_line || (code.front() != '`' && code.substr(0, size).find('\n') != nowhere);
        code.remove_prefix(size);
    }
    tokens.push_back({.starts_line = true});
    return tokens;
}

Writes writes_of(std::string_view code) {
    const std::optional<std::vector<Token>> tokens = tokens_of(code);
    return tokens ? WriteFinder(*tokens).find() : Writes{.everything = true};
}

}  // namespace lockstep::scxml
