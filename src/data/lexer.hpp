#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/source.hpp"

namespace lockstep::data {

enum class TokenKind : std::uint8_t { word, number, string, symbol, end };

/// mCRL2's text has `%` comments, `'` in names, and a few more symbols. POOSL's comments nest.
enum class Dialect : std::uint8_t { lockstep, mcrl2, poosl };

struct Token {
    TokenKind kind = TokenKind::end;
    std::string_view text;  // within its source; a string has its quotes
    std::size_t offset = 0;

    std::size_t end() const { return offset + text.size(); }

    /// The text of a string, in which `\"` is a quote and `\\` a backslash.
    std::string unquoted() const;
};

/// Cuts a part of a source into tokens, on demand. It passes over white space and comments, and reports and passes over
/// characters that belong to no token. Keywords are words: each notation reserves its own.
class Lexer {
  public:
    Lexer(const Location& part, Diagnostics& diagnostics)
        : source_(part.source),
          text_(source_->text().substr(0, part.end)),
          diagnostics_(diagnostics),
          at_(part.begin) {}

    /// After the last token, or once the diagnostics are full, it returns `end` for ever.
    Token next();

    void set_dialect(Dialect dialect) { dialect_ = dialect; }

  private:
    void skip_space_and_comments();
    bool skip_character(bool (*wanted)(char32_t));
    Token string();
    void reject_character();

    std::shared_ptr<const Source> source_;
    std::string_view text_;
    Diagnostics& diagnostics_;
    std::size_t at_;
    Dialect dialect_ = Dialect::lockstep;
};

}  // namespace lockstep::data
