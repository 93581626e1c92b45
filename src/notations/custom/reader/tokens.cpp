#include "notations/custom/reader/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "data/spelling.hpp"

namespace lockstep::custom::reader {
namespace {

bool is_reserved(std::string_view word) {
    constexpr std::array<std::string_view, 12> reserved{"and", "else",  "exists", "false", "for",  "if",
                                                        "in",  "model", "not",    "or",    "then", "true"};
    return std::ranges::binary_search(reserved, word);
}

}  // namespace

const std::vector<std::string>& declaration_words() {
    static const std::vector<std::string> words{"syntax",  "type",     "function", "relation", "rule",
                                                "check",   "language", "files",    "comment",  "start",
                                                "compose", "import",   "parameter"};
    return words;
}

Tokens::Tokens(const Location& part, Diagnostics& diagnostics, std::size_t depth)
    : Parser(part, diagnostics), levels_(depth) {}

bool Tokens::at_run(std::string_view symbol, std::size_t count) {
    for (std::size_t ahead = 0; ahead < count; ++ahead) {
        if (!at(symbol, ahead) || peek(ahead).offset != peek().offset + ahead) {
            return false;
        }
    }
    return true;
}

void Tokens::take_line() {
    while (at_run("-", 2)) {
        take();
    }
    take();
}

bool Tokens::at_word(std::size_t ahead) {
    return peek(ahead).kind == data::TokenKind::word && !is_reserved(peek(ahead).text);
}

bool Tokens::at_upper(std::size_t ahead) {
    return at_word(ahead) && peek(ahead).text.front() >= 'A' && peek(ahead).text.front() <= 'Z';
}

bool Tokens::at_declaration() {
    return std::ranges::count(declaration_words(), peek().text) != 0 && (at_word(1) || at_text(1));
}

bool Tokens::starts_line() { return data::starts_line(here()); }

ast::Name Tokens::take_name() {
    const data::Token token = take();
    return {std::string(token.text), location_of(token)};
}

ast::Name Tokens::expect_word(std::string_view what) {
    if (!at_word() || (at_declaration() && starts_line())) {
        fail_expected(what,
                      is_reserved(peek().text) ? in_quotes(peek().text) + " is a keyword, and cannot be a name" : "");
    }
    return take_name();
}

ast::Name Tokens::expect_upper(std::string_view what) {
    if (at_lower() && !at_declaration()) {
        fail_expected(what, "the names of sorts and constructors start with a capital from A to Z");
    }
    return expect_word(what);
}

ast::Name Tokens::expect_lower(std::string_view what) {
    if (at_upper()) {
        fail_expected(what, "the names of functions and relations start with a small letter");
    }
    return expect_word(what);
}

ast::Name Tokens::expect_text(std::string_view what, std::string hint) {
    if (!at_text()) {
        fail_expected(what, std::move(hint));
        return {{}, here()};
    }
    const data::Token token = take();
    return {token.unquoted(), location_of(token)};
}

void Tokens::limit_row(std::size_t count, std::string_view what) {
    if (count >= ast::max_parts) {
        fail(here(), fmt::format("there are more than {} {} in a row", ast::max_parts, what),
             "that is the limit; give some of them a declaration of their own");
    }
}

Tokens::Level::Level(Tokens& tokens) : tokens_(tokens) {
    if (++tokens.levels_ > ast::max_nesting) {
        tokens.fail(tokens.here(), fmt::format("this is nested more than {} levels deep", ast::max_nesting),
                    "that is the limit; give a part of it a declaration of its own");
    }
}

}  // namespace lockstep::custom::reader
