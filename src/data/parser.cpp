#include "data/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace lockstep::data {

Parser::Parser(const Location& part, Diagnostics& diagnostics, std::vector<std::string_view> keywords)
    : source_(part.source),
      diagnostics_(diagnostics),
      keywords_(std::move(keywords)),
      lexer_(part, diagnostics),
      taken_end_(part.begin) {
    keywords_.insert(keywords_.end(), {"and", "or", "not", "implies", "true", "false", "property"});
}

Token Parser::peek(std::size_t ahead) {
    if (failed_) {
        return {TokenKind::end, {}, taken_end_};
    }
    while (ahead_.size() <= ahead) {
        ahead_.push_back(lexer_.next());
    }
    return ahead_[ahead];
}

bool Parser::at_any(std::initializer_list<std::string_view> texts) {
    return std::ranges::find(texts, peek().text) != texts.end();
}

bool Parser::is_keyword(std::string_view word) const { return std::ranges::find(keywords_, word) != keywords_.end(); }

bool Parser::at_name(std::size_t ahead) { return peek(ahead).kind == TokenKind::word && !is_keyword(peek(ahead).text); }

Token Parser::take() {
    const Token token = peek();
    if (token.kind != TokenKind::end) {
        taken_end_ = token.end();
        ahead_.pop_front();
    }
    return token;
}

bool Parser::accept(std::string_view text) { return accept_any({text}); }

bool Parser::accept_any(std::initializer_list<std::string_view> texts) {
    const bool found = at_any(texts);
    if (found) {
        take();
    }
    return found;
}

void Parser::expect(std::string_view text, std::string hint) {
    if (!accept(text)) {
        fail_expected(in_quotes(text), std::move(hint));
    }
}

void Parser::expect_end(std::string hint) {
    if (!at_end()) {
        fail(here(), "unexpected " + in_quotes(peek().text), std::move(hint));
    }
}

Name Parser::expect_name(std::string_view what) {
    if (!at_name()) {
        fail_expected(what, is_keyword(peek().text) ? in_quotes(peek().text) + " is a keyword, and cannot be a name"
                                                    : "a name is a letter, then letters, digits or '_'");
        return {{}, here()};
    }
    const Token token = take();
    return {std::string(token.text), location_of(token)};
}

void Parser::fail_expected(std::string_view what, std::string hint) {
    // The end of the text has no line worth showing, so point at where the text stops.
    const Location location = at_end() ? Location{source_, taken_end_, taken_end_} : here();
    fail(location, fmt::format("expected {}, found {}", what, at_end() ? "the end" : in_quotes(peek().text)),
         std::move(hint));
}

void Parser::fail(const Location& location, std::string message, std::string hint) {
    if (!failed_) {
        diagnostics_.error(location, std::move(message), std::move(hint));
    }
    failed_ = true;
}

void Parser::recover(const std::function<bool()>& resumes) {
    if (!std::exchange(failed_, false)) {
        return;
    }
    while (!at_end() && !resumes()) {
        take();
    }
}

Parser::Nesting::Nesting(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > max_depth) {
        parser.fail(parser.here(), fmt::format("this is nested more than {} levels deep", max_depth),
                    "that is the limit for brackets, operators and statements together");
    }
}

}  // namespace lockstep::data
