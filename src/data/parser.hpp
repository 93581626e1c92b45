#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/lexer.hpp"

namespace lockstep::data {

struct Name {
    std::string text;
    Location location;
};

/// The tokens of a source, with the moves that every recursive-descent parser needs.
///
/// A parser never stops at an error: it calls `fail` and returns what it has. Until `recover` is called every
/// token then reads as the end, so that all loops finish and one mistake gives one message.
class Parser {
  public:
    /// How deep brackets, operators and statements may nest.
    static constexpr std::size_t max_depth = 1000;

    /// `keywords` cannot be names, and neither can the words of the expression language.
    Parser(const Location& part, Diagnostics& diagnostics, std::vector<std::string_view> keywords = {});

    Token peek(std::size_t ahead = 0);
    bool at(std::string_view text, std::size_t ahead = 0) { return peek(ahead).text == text; }
    bool at_any(std::initializer_list<std::string_view> texts);
    bool at_name(std::size_t ahead = 0);
    bool at_end() { return peek().kind == TokenKind::end; }

    Token take();
    bool accept(std::string_view text);
    bool accept_any(std::initializer_list<std::string_view> texts);
    void expect(std::string_view text, std::string hint = {});
    void expect_end(std::string hint = {});

    /// `what` describes the name, as in "an action".
    Name expect_name(std::string_view what);

    /// Reports "expected WHAT, found ..." at the next token.
    void fail_expected(std::string_view what, std::string hint = {});
    void fail(const Location& location, std::string message, std::string hint = {});
    bool failed() const { return failed_; }

    /// After a failure, drops tokens until `resumes()` or the end of the source.
    void recover(const std::function<bool()>& resumes);

    Location location_of(const Token& token) const { return {source_, token.offset, token.end()}; }
    Location here() { return location_of(peek()); }

    /// From `start` to the end of the last token taken.
    Location since(const Location& start) const { return {source_, start.begin, std::max(start.begin, taken_end_)}; }

    /// Holds for the tokens that have not been looked at yet.
    void set_dialect(Dialect dialect) { lexer_.set_dialect(dialect); }

    Diagnostics& diagnostics() { return diagnostics_; }

    /// Counts one level of nesting while it lives. Past `max_depth` the parser fails.
    class Nesting {
      public:
        explicit Nesting(Parser& parser);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --parser_.depth_; }

      private:
        Parser& parser_;
    };

  private:
    bool is_keyword(std::string_view word) const;

    std::shared_ptr<const Source> source_;
    Diagnostics& diagnostics_;
    std::vector<std::string_view> keywords_;
    Lexer lexer_;
    std::deque<Token> ahead_;
    std::size_t taken_end_;
    std::size_t depth_ = 0;
    bool failed_ = false;
};

}  // namespace lockstep::data
