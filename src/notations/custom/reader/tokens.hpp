#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/parser.hpp"
#include "notations/custom/reader/ast.hpp"

namespace lockstep::custom::reader {

/// The tokens of a `.lang` file. Only the words of expressions are reserved: `rule`, `type` and the like start a
/// declaration if a name or a text follows them, and are names elsewhere.
class Tokens : public data::Parser {
  public:
    /// `depth` is the nesting around `part`.
    Tokens(const Location& part, Diagnostics& diagnostics, std::size_t depth = 0);

    bool at_word(std::size_t ahead = 0);
    bool at_upper(std::size_t ahead = 0);
    bool at_lower() { return at_word() && !at_upper(); }
    bool at_text(std::size_t ahead = 0) { return peek(ahead).kind == data::TokenKind::string; }
    bool at_declaration();

    /// Whether a symbol of one character comes `count` times, without spaces.
    bool at_run(std::string_view symbol, std::size_t count);

    /// The dashes of an inference rule.
    bool at_line() { return at_run("-", 3); }
    void take_line();

    /// Whether the next token is the first on its line.
    bool starts_line();

    ast::Name take_name();
    ast::Name expect_word(std::string_view what);
    ast::Name expect_upper(std::string_view what);
    ast::Name expect_lower(std::string_view what);

    /// A text in which braces have no meaning.
    ast::Name expect_text(std::string_view what, std::string hint = {});

    /// Fails if a row that has `count` of `what` may have no more.
    void limit_row(std::size_t count, std::string_view what);

    /// What `one` reads, up to `close`, with commas between. It takes `close` too.
    template <class Read>
    auto row_until(std::string_view close, const Read& one) {
        std::vector<decltype(one())> row;
        while (!failed() && !at(close)) {
            limit_row(row.size(), "parts");
            row.push_back(one());
            if (!accept(",")) {
                break;
            }
        }
        expect(close);
        return row;
    }

    std::size_t depth() const { return levels_; }

    /// Counts a level of nesting while it lives. Past `ast::max_nesting` the parser fails.
    class Level {
      public:
        explicit Level(Tokens& tokens);
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { --tokens_.levels_; }

      private:
        Tokens& tokens_;
    };

  private:
    std::size_t levels_;
};

/// The words that start a declaration.
const std::vector<std::string>& declaration_words();

}  // namespace lockstep::custom::reader
