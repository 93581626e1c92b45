#include "data/lexer.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/characters.hpp"
#include "data/spelling.hpp"

namespace lockstep::data {
namespace {

// A symbol stands before the shorter ones that it starts with.
constexpr std::array mcrl2_symbols{"|>", "<|", "++", "#"};
constexpr std::array poosl_symbols{"!==", "${", "^", "'"};
constexpr std::array symbols{"<->", ":=", "==", "!=", "&&", "||", "=>", "->", "<=", ">=", "..",
                             ":",   ";",  ",",  ".",  "(",  ")",  "[",  "]",  "{",  "}",  "!",
                             "=",   "<",  ">",  "+",  "-",  "*",  "/",  "&",  "|",  "@",  "?"};

/// The length of the first of the symbols that the text starts with, or zero.
std::size_t symbol_at(std::string_view text, std::span<const char* const> candidates) {
    const auto found = std::ranges::find_if(candidates, [&](const char* symbol) { return text.starts_with(symbol); });
    return found == candidates.end() ? 0 : std::string_view(*found).size();
}

}  // namespace

bool Lexer::skip_character(bool (*wanted)(char32_t)) {
    const char* after = text_.data() + at_;
    if (at_ == text_.size() || !wanted(utf8::unchecked::next(after))) {
        return false;
    }
    at_ = after - text_.data();
    return true;
}

void Lexer::skip_space_and_comments() {
    while (!diagnostics_.full()) {
        const std::string_view rest = text_.substr(at_);
        if (rest.starts_with("//") || (dialect_ == Dialect::mcrl2 && rest.starts_with('%'))) {
            at_ += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t close = comment_close(rest, dialect_ == Dialect::poosl);
            if (close == std::string_view::npos) {
                diagnostics_.error({source_, at_, at_ + 2}, "this comment never ends", "close it with '*/'");
            }
            at_ += close == std::string_view::npos ? rest.size() : close + 2;
        } else if (!skip_character(is_space)) {
            return;
        }
    }
    at_ = text_.size();
}

void Lexer::reject_character() {
    const std::size_t start = at_;
    const char32_t c = utf8::unchecked::peek_next(text_.data() + at_);
    skip_character([](char32_t) { return true; });
    const Location location{source_, start, at_};
    const std::string message =
        fmt::format("unexpected character {} (U+{:04X})", in_quotes(location.text()), static_cast<std::uint32_t>(c));
    if (c == 0) {
        throw InputError(location, message, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }
    if (c == '#' || c == '%') {
        diagnostics_.error(location, message, "a comment starts with '//'");
        at_ = std::min(text_.find('\n', at_), text_.size());
    } else {
        diagnostics_.error(location, message, "remove it, or put it in a comment after '//'");
    }
}

Token Lexer::string() {
    const std::size_t start = at_++;
    while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\n') {
        at_ += text_.substr(at_).starts_with("\\\"") || text_.substr(at_).starts_with("\\\\") ? 2 : 1;
    }
    if (text_.substr(at_).starts_with('"')) {
        ++at_;
    } else {
        diagnostics_.error({source_, start, at_}, "this text has no closing quote", "it must end on the same line");
    }
    return {TokenKind::string, text_.substr(start, at_ - start), start};
}

std::string Token::unquoted() const {
    const std::string inner(text.substr(1, text.size() - (text.size() > 1 && text.ends_with('"') ? 2 : 1)));
    return absl::StrReplaceAll(inner, {{R"(\")", "\""}, {R"(\\)", "\\"}});
}

Token Lexer::next() {
    checkpoint();
    const bool mcrl2 = dialect_ == Dialect::mcrl2;
    while (true) {
        skip_space_and_comments();
        const std::size_t start = at_;
        const std::string_view rest = text_.substr(start);
        if (rest.empty()) {
            return {TokenKind::end, rest, start};
        }
        if (skip_character(is_letter_or_digit)) {
            while (skip_character(is_letter_or_digit) ||
                   (mcrl2 && skip_character([](char32_t c) { return c == '\''; }))) {
            }
            return {is_digit(rest.front()) ? TokenKind::number : TokenKind::word, rest.substr(0, at_ - start), start};
        }
        if (rest.starts_with('"')) {
            return string();
        }
        const std::size_t own = dialect_ == Dialect::poosl ? symbol_at(rest, poosl_symbols) : 0;
        if (const std::size_t size = std::max(mcrl2 ? symbol_at(rest, mcrl2_symbols) : own, symbol_at(rest, symbols))) {
            at_ += size;
            return {TokenKind::symbol, rest.substr(0, size), start};
        }
        // At the start of a line it is more likely another language's comment than a remainder.
        if (rest.starts_with('%') && dialect_ == Dialect::lockstep && !starts_line(text_, start)) {
            return {TokenKind::symbol, text_.substr(at_++, 1), start};
        }
        reject_character();
    }
}

}  // namespace lockstep::data
