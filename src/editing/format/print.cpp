#include <absl/strings/str_split.h>

#include <array>
#include <bitset>
#include <span>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/characters.hpp"
#include "editing/format/text.hpp"

namespace lockstep::editing::layout {
namespace {

constexpr std::size_t page_width = 120;  // which no lining up makes a line exceed
constexpr std::size_t max_hang = 60;     // lines hang under no token further to the right
constexpr std::size_t max_indent = 200;
constexpr std::uint8_t comment_tab = 3;
constexpr std::array<std::size_t, comment_tab> max_padding{20, 60, 30};  // for each tab

/// A token or a comment on a line.
struct Piece {
    std::string_view text;
    std::size_t token = nowhere;
    std::size_t spaces = 0;  // before it
    std::uint8_t tab = 0;
    std::size_t column = 0;
};

struct Line {
    std::span<Piece> pieces;
    bool follows_blank = false;
};

/// Where the pieces stand that are to line up, and the most that follows one of them.
struct Extent {
    std::size_t least = nowhere;
    std::size_t most = 0;
    std::size_t rest = 0;

    Extent with(const Extent& other) const {
        return {std::min(least, other.least), std::max(most, other.most), std::max(rest, other.rest)};
    }
    bool fits(std::uint8_t tab) const { return most + rest <= page_width && most - least <= max_padding.at(tab - 1); }
};

/// The piece as it is printed. The further lines of a comment stay as they are, unless each starts with a star.
std::string spelled(const Piece& piece) {
    if (!piece.text.starts_with("/*") || piece.column > max_indent) {
        return std::string(piece.text);
    }
    const std::vector<std::string> lines = absl::StrSplit(std::string(piece.text), '\n');
    std::string text = lines.front();
    for (const std::string& line : std::span(lines).subspan(1)) {
        if (!trimmed(line).starts_with('*')) {
            return std::string(piece.text);
        }
        text.append("\n").append(piece.column + 1, ' ').append(line, line.find('*'));
    }
    return text;
}

std::size_t column_after(const Piece& piece) {
    if (piece.text.find('\n') == std::string_view::npos) {
        return piece.column + count_characters(piece.text);
    }
    const std::string text = spelled(piece);
    return count_characters(std::string_view(text).substr(text.rfind('\n') + 1));
}

class Printer {
  public:
    explicit Printer(const Text& text) : text_(text), columns_(text.tokens.size()), margins_(text.tokens.size()) {
        for (const std::string& symbol : text.long_symbols) {
            for (std::size_t at = 1; at < symbol.size(); ++at) {
                joining_.set(pair_of(symbol[at - 1], symbol[at]));
            }
        }
    }

    std::string run() && {
        make_lines();
        // Only lines in a row with one indentation line up. No line hangs under a token of its own run.
        std::size_t first = 0;
        for (std::size_t at = 0; at < lines_.size(); ++at) {
            checkpoint();
            if (at > first && (lines_[at].follows_blank || margin(at) != lines_[first].pieces.front().spaces)) {
                write(std::span(lines_).subspan(first, at - first));
                first = at;
            }
            lines_[at].pieces.front().spaces = margin(at);
            measure(lines_[at]);
        }
        write(std::span(lines_).subspan(first));
        return std::move(out_);
    }

  private:
    static std::size_t pair_of(unsigned char left, unsigned char right) { return (std::size_t{left} << 8) | right; }

    bool would_join(const Token& left, const Token& right) const {
        const auto is_wordy = [](unsigned char c) { return c >= 0x80 || data::is_letter_or_digit(c); };
        return (is_wordy(left.text.back()) && is_wordy(right.text.front())) ||
               joining_[pair_of(left.text.back(), right.text.front())];
    }

    std::size_t spaces_before(std::size_t at) const {
        const Token& before = text_[at - 1];
        const Token& token = text_[at];
        if (!before.is_tight_after && !token.is_tight_before) {
            return token.spaces;
        }
        return !text_.touches(at) && would_join(before, token) ? 1 : 0;
    }

    static std::string_view between(std::string_view left, std::string_view right) {
        return {left.end(), right.begin()};
    }

    void make_lines() {
        pieces_.reserve(text_.tokens.size() + text_.comments.size());
        auto comment = text_.comments.begin();
        for (std::size_t at = 0; at <= text_.tokens.size(); ++at) {
            checkpoint();
            const bool is_end = at == text_.tokens.size();
            for (; comment != text_.comments.end() && (is_end || comment->data() < text_[at].text.data()); ++comment) {
                add({*comment}, at);
            }
            if (!is_end) {
                add({text_[at].text, at}, at);
            }
        }
        for (const Line& line : lines_) {
            if (line.pieces.size() > 1 && line.pieces.back().token == nowhere) {
                line.pieces.back().tab = comment_tab;
                line.pieces.back().spaces = 2;
            }
        }
    }

    void add(Piece piece, std::size_t next_token) {
        const std::string_view gap = pieces_.empty() ? "\n" : between(pieces_.back().text, piece.text);
        const std::size_t breaks = std::ranges::count(gap, '\n');
        const Token& before = text_[pieces_.empty() ? nowhere : pieces_.back().token];
        const Token& token = text_[piece.token];
        if (breaks > 0) {
            const bool is_at_edge = before.opens() || token.closes();
            lines_.push_back({{&pieces_.emplace_back(piece), 1}, breaks > 1 && !is_at_edge});
            next_tokens_.push_back(next_token);
            return;
        }
        if (before.text.empty() || token.text.empty()) {
            piece.spaces = token.is({",", ";"}) ? 0 : 1;
        } else if (token.keeps_gap) {
            piece.text = {gap.begin(), piece.text.end()};
        } else {
            piece.spaces = spaces_before(piece.token);
            piece.tab = token.tab;
        }
        pieces_.push_back(piece);
        lines_.back().pieces = {lines_.back().pieces.data(), lines_.back().pieces.size() + 1};
    }

    std::size_t column_of(Indent indent) const {
        const std::size_t token = indent.token;
        const std::size_t base = token == nowhere             ? 0
                                 : columns_[token] > max_hang ? margins_[token] + text_.step
                                                              : columns_[token];
        return std::min(base + indent.columns, max_indent);
    }

    /// Comments go with the token after them, unless they end the lines above and a blank line follows.
    std::size_t margin(std::size_t line) const {
        const std::size_t next = next_tokens_[line];
        if (has_token(line)) {
            return column_of(text_[next].indent);
        }
        const std::size_t own = column_of(text_[next].comment_indent);
        if (line == 0 || lines_[line].follows_blank) {
            return own;
        }
        const std::size_t above = lines_[line - 1].pieces.front().spaces;
        if (!has_token(line - 1)) {
            return above;
        }
        std::size_t after = line + 1;
        while (after < lines_.size() && !has_token(after) && !lines_[after].follows_blank) {
            ++after;
        }
        return after == lines_.size() || lines_[after].follows_blank ? std::max(own, above) : own;
    }

    bool has_token(std::size_t line) const {
        return std::ranges::any_of(lines_[line].pieces, [](const Piece& piece) { return piece.token != nowhere; });
    }

    void measure(const Line& line) {
        std::size_t column = 0;
        for (Piece& piece : line.pieces) {
            piece.column = column + piece.spaces;
            column = column_after(piece);
            if (piece.token != nowhere) {
                columns_[piece.token] = piece.column;
                margins_[piece.token] = line.pieces.front().spaces;
            }
        }
    }

    /// Code lines up in all the lines in a row that have this tab, or in none. Comments do so in as many as they can.
    void line_up(std::span<Line> lines, std::uint8_t tab) {
        std::vector<std::pair<const Line*, Piece*>> cells;
        Extent extent;
        const auto finish = [&] {
            for (const auto& [line, piece] : cells) {
                piece->spaces += extent.fits(tab) ? extent.most - piece->column : 0;
                measure(*line);
            }
            cells.clear();
            extent = {};
        };
        for (const Line& line : lines) {
            const auto piece = std::ranges::find(line.pieces, tab, &Piece::tab);
            if (piece == line.pieces.end()) {
                finish();
                continue;
            }
            const Extent own{piece->column, piece->column, code_width(line, tab) - piece->column};
            if (tab == comment_tab && !extent.with(own).fits(tab)) {
                finish();
            }
            extent = extent.with(own);
            cells.emplace_back(&line, &*piece);
        }
        finish();
    }

    /// What lining up at this tab has to keep on the page.
    static std::size_t code_width(const Line& line, std::uint8_t tab) {
        const Piece& last = line.pieces.back();
        return last.tab == comment_tab && tab != comment_tab
                   ? last.column - last.spaces
                   : last.column + count_characters(last.text.substr(0, last.text.find('\n')));
    }

    void write(std::span<Line> lines) {
        for (std::uint8_t tab = 1; tab <= comment_tab; ++tab) {
            line_up(lines, tab);
        }
        for (const Line& line : lines) {
            out_ += line.follows_blank ? "\n" : "";
            for (const Piece& piece : line.pieces) {
                out_.append(piece.spaces, ' ').append(spelled(piece));
            }
            out_ += '\n';
        }
    }

    const Text& text_;
    std::bitset<1 << 16> joining_;  // the pairs of bytes that a long symbol has
    std::vector<Piece> pieces_;
    std::vector<Line> lines_;
    std::vector<std::size_t> next_tokens_;  // for each line, the first token in or after it
    std::vector<std::size_t> columns_;      // for each token
    std::vector<std::size_t> margins_;      // for each token, that of its line
    std::string out_;
};

}  // namespace

std::string printed(const Text& text) { return Printer(text).run(); }

}  // namespace lockstep::editing::layout
