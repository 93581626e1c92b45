#include "notations/custom/text/tokens.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <array>
#include <charconv>
#include <functional>
#include <limits>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/characters.hpp"
#include "data/lexer.hpp"
#include "data/type.hpp"

namespace lockstep::custom::text {
namespace {

/// The length of the longest start of the text whose characters are all wanted.
std::size_t run_of(std::string_view text, bool (*wanted)(char32_t)) {
    std::string_view::iterator at = text.begin();
    for (std::string_view::iterator next = at; next != text.end() && wanted(utf8::unchecked::next(next));) {
        at = next;
    }
    return at - text.begin();
}

char32_t first_of(std::string_view text) { return text.empty() ? 0 : utf8::unchecked::peek_next(text.begin()); }

/// The largest number, if it is larger than that.
std::int64_t number_in(std::string_view digits) {
    std::int64_t number = std::numeric_limits<std::int64_t>::max();
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

/// A literal, or the opening of a comment.
struct Fixed {
    std::string_view text;
    Terminal terminal = terminal::any;
    const Comment* comment = nullptr;

    /// It never ends in the middle of a word.
    bool starts(std::string_view rest) const {
        std::string_view::iterator last = text.end();
        return rest.starts_with(text) && !(data::is_letter_or_digit(first_of(rest.substr(text.size()))) &&
                                           data::is_letter_or_digit(utf8::unchecked::prior(last)));
    }
};

class Lexer {
  public:
    Lexer(const Tables& tables, const std::shared_ptr<const Source>& source, Diagnostics& diagnostics)
        : comments_(tables.grammar.comments), diagnostics_(diagnostics), tokens_{source, {}} {
        for (const Comment& comment : comments_) {
            add({comment.open, terminal::any, &comment});
        }
        for (Terminal terminal = first_literal; terminal < tables.terminals(); ++terminal) {
            add({tables.literal(terminal), terminal, nullptr});
        }
        for (std::vector<Fixed>& some : fixed_) {
            std::ranges::stable_sort(some, std::greater(), [](const Fixed& fixed) { return fixed.text.size(); });
        }
    }

    Tokens run() && {
        const std::string_view text = tokens_.source->text();
        while (at_ < text.size()) {
            checkpoint();
            at_ += take(text.substr(at_));
            if (diagnostics_.full()) {
                diagnostics_.throw_if_errors();
            }
        }
        const std::uint32_t end = tokens_.all.empty() ? 0 : tokens_.all.back().end;
        tokens_.all.push_back({terminal::end, end, end});
        return std::move(tokens_);
    }

  private:
    void add(const Fixed& fixed) {
        if (!fixed.text.empty()) {
            fixed_[static_cast<unsigned char>(fixed.text.front())].push_back(fixed);
        }
    }

    Location here(std::size_t size) const { return {tokens_.source, at_, at_ + size}; }

    std::size_t token(Terminal terminal, std::size_t size) {
        tokens_.all.push_back({terminal, at_, static_cast<std::uint32_t>(at_ + size)});
        return size;
    }

    /// Returns how many bytes it took.
    std::size_t take(std::string_view rest) {
        const std::vector<Fixed>& candidates = fixed_[static_cast<unsigned char>(rest.front())];
        const auto fixed = std::ranges::find_if(candidates, [&](const Fixed& one) { return one.starts(rest); });
        if (fixed != candidates.end()) {
            return fixed->comment != nullptr ? comment(*fixed->comment, rest)
                                             : token(fixed->terminal, fixed->text.size());
        }
        const char32_t c = first_of(rest);
        if (data::is_digit(c)) {
            return number(rest.substr(0, run_of(rest, data::is_digit)));
        }
        if (data::is_letter(c)) {
            return token(terminal::name, run_of(rest, data::is_letter_or_digit));
        }
        if (c == '"') {
            return string(rest);
        }
        const std::size_t size = first_characters(rest, 1).size();
        if (!data::is_space(c)) {
            reject(c, here(size));
        }
        return size;
    }

    std::size_t comment(const Comment& comment, std::string_view rest) {
        const std::size_t close = rest.find(comment.close.empty() ? "\n" : comment.close, comment.open.size());
        if (close != std::string_view::npos) {
            return close + comment.close.size();
        }
        if (!comment.close.empty()) {
            diagnostics_.error(here(comment.open.size()), "this comment never ends",
                               "close it with " + in_quotes(comment.close));
        }
        return rest.size();
    }

    std::size_t number(std::string_view digits) {
        if (number_in(digits) > data::max_magnitude) {
            diagnostics_.error(here(digits.size()), "this number is too large",
                               fmt::format("the largest is {}", data::max_magnitude));
        }
        return token(terminal::number, digits.size());
    }

    std::size_t string(std::string_view rest) {
        std::size_t size = 1;
        while (size < rest.size() && rest[size] != '"' && rest[size] != '\n') {
            size += rest[size] == '\\' && size + 1 < rest.size() && rest[size + 1] != '\n' ? 2 : 1;
        }
        if (rest.substr(size).starts_with('"')) {
            return token(terminal::string, size + 1);
        }
        diagnostics_.error(here(size), "this text has no closing quote", "it must end on the same line");
        return token(terminal::string, size);
    }

    void reject(char32_t c, const Location& location) {
        const std::string message = fmt::format("unexpected character {} (U+{:04X})", in_quotes(location.text()),
                                                static_cast<std::uint32_t>(c));
        if (c == 0) {
            throw InputError(location, message, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        }
        std::vector<std::string> symbols;
        for (const Fixed& fixed : fixed_[static_cast<unsigned char>(location.text().front())]) {
            if (fixed.text.starts_with(location.text())) {
                symbols.push_back(in_quotes(fixed.text));
            }
        }
        diagnostics_.error(location, message,
                           !symbols.empty() ? fmt::format("did you mean {}?", listed(symbols, "or"))
                           : comments_.empty()
                               ? "remove it; this language has no comments"
                               : "remove it, or put it in a comment after " + in_quotes(comments_.front().open));
    }

    const std::vector<Comment>& comments_;
    Diagnostics& diagnostics_;
    std::array<std::vector<Fixed>, 256> fixed_;  // by their first byte, the longest first
    Tokens tokens_;
    std::uint32_t at_ = 0;
};

}  // namespace

rules::Term Tokens::value(std::size_t token, rules::Terms& terms) const {
    if (all[token].terminal == terminal::name) {
        return terms.text(text(token));
    }
    if (all[token].terminal == terminal::string) {
        return terms.text(data::Token{data::TokenKind::string, text(token)}.unquoted());
    }
    return terms.number(number_in(text(token)));
}

Tokens cut(const Tables& tables, const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return Lexer(tables, source, diagnostics).run();
}

}  // namespace lockstep::custom::text
