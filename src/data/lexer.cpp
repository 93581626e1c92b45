#include "data/lexer.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::data {
namespace {

/// A symbol stands before the shorter ones that it starts with.
constexpr std::array<std::string_view, 29> symbols{":=", "==", "!=", "&&", "||", "=>", "->", "<=", ">=", ":",
                                                   ";",  ",",  ".",  "(",  ")",  "[",  "]",  "{",  "}",  "!",
                                                   "=",  "<",  ">",  "+",  "-",  "*",  "/",  "&",  "|"};

bool within(char32_t c, char32_t low, char32_t high) { return c >= low && c <= high; }
bool is_digit(char32_t c) { return within(c, '0', '9'); }

/// With the no-break and zero-width spaces that come with text pasted from a document.
bool is_space(char32_t c) {
    return c == ' ' || within(c, '\t', '\r') || c == 0xA0 || within(c, 0x2000, 0x200B) || c == 0x202F || c == 0x3000 ||
           c == 0xFEFF;
}

/// The letters of the Latin, Greek, Cyrillic and other alphabets with their accents, and those of East Asia.
bool is_letter(char32_t c) {
    return within(c, 'a', 'z') || within(c, 'A', 'Z') || c == '_' ||
           (within(c, 0xC0, 0x1FFF) && c != 0xD7 && c != 0xF7) || within(c, 0x3040, 0xD7A3);
}

bool is_letter_or_digit(char32_t c) { return is_letter(c) || is_digit(c); }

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
        if (rest.starts_with("//")) {
            at_ += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t close = rest.find("*/", 2);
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

Token Lexer::next() {
    checkpoint();
    while (true) {
        skip_space_and_comments();
        const std::size_t start = at_;
        const std::string_view rest = text_.substr(start);
        if (rest.empty()) {
            return {TokenKind::end, rest, start};
        }
        if (skip_character(is_letter_or_digit)) {
            while (skip_character(is_letter_or_digit)) {
            }
            return {is_digit(rest.front()) ? TokenKind::number : TokenKind::word, rest.substr(0, at_ - start), start};
        }
        for (const std::string_view symbol : symbols) {
            if (rest.starts_with(symbol)) {
                at_ += symbol.size();
                return {TokenKind::symbol, rest.substr(0, symbol.size()), start};
            }
        }
        reject_character();
    }
}

}  // namespace lockstep::data
