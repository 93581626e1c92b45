#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "data/lexer.hpp"
#include "notations/custom/grammar.hpp"

/// A notation cuts a source into a `Text` and marks its tokens. `indent` and `printed` then know only those marks.
namespace lockstep::editing::layout {

constexpr std::size_t nowhere = std::numeric_limits<std::size_t>::max();

/// Some columns to the right of an earlier token, or of the margin.
struct Indent {
    std::size_t token = nowhere;
    std::size_t columns = 0;

    Indent operator+(std::size_t more) const { return {token, columns + more}; }
};

enum class Role : std::uint8_t {
    plain,
    bracket,  // what it holds lines up behind it, or else is indented from its line
    block,    // what it holds is indented from the item that has it
    middle,   // stands under the start of the innermost block or item, as `else` does
    close,
};

struct Token {
    /// The rank of an item that holds no other.
    static constexpr std::uint8_t statement = 8;

    std::string_view text;
    data::TokenKind kind = data::TokenKind::end;
    bool starts_line = false;

    // Spacing. Two tokens have a space between them unless one of them is tight on that side.
    bool is_tight_before = false;
    bool is_tight_after = false;
    bool keeps_gap = false;   // the spaces before it stay as they are
    std::uint8_t spaces = 1;  // before it, unless it is tight
    std::uint8_t tab = 0;     // 1 or 2: it lines up with tokens of this tab in the lines around

    // Structure.
    bool ends_operand = false;
    Role role = Role::plain;
    std::uint8_t rank = 0;         // from 1: it is the head of an item, and ends those of its own and of higher ranks
    std::uint8_t hang = 0;         // further lines line up with the token so far after a head, if that is on its line
    std::size_t end = nowhere;     // or else it is the head of an item that ends before this token
    std::size_t within = nowhere;  // the innermost bracket around it

    Indent indent;          // if it starts a line
    Indent comment_indent;  // of the lines before it

    bool is(std::initializer_list<std::string_view> texts) const { return std::ranges::count(texts, text) != 0; }
    bool is_word() const { return kind == data::TokenKind::word; }
    bool is_symbol() const { return kind == data::TokenKind::symbol; }
    bool opens() const { return is({"(", "[", "{"}); }
    bool closes() const { return is({")", "]", "}"}); }
    void make_tight(bool tight = true) { is_tight_before = is_tight_after = tight; }

    void make_head(std::uint8_t its_rank, std::uint8_t its_hang = 0) {
        rank = its_rank;
        hang = its_hang;
    }
};

struct Text {
    std::string_view source;  // which all the views are parts of
    std::vector<Token> tokens;
    std::vector<std::string_view> comments;

    /// The symbols of several characters, and the openings of comments: no two tokens may be put together into one.
    std::vector<std::string> long_symbols;
    std::size_t step = 2;  // of indentation

    /// An empty token past either end.
    const Token& operator[](std::size_t at) const;

    std::size_t offset_of(std::string_view part) const { return part.data() - source.data(); }

    /// The first token that starts at `offset` or later.
    std::size_t token_at(std::size_t offset) const;

    /// Whether nothing stands between this token and the one before it.
    bool touches(std::size_t at) const;
};

/// Finds the comments between the tokens, and the tokens that start a line.
void read_gaps(Text& text, const std::vector<custom::Comment>& kinds, bool comments_nest);

/// Works out the indentation from the roles.
void indent(Text& text);

std::string printed(const Text& text);

/// Whether both have the same tokens on the same lines, and the same comments but for spaces around their lines.
bool same_content(const Text& a, const Text& b);

}  // namespace lockstep::editing::layout
