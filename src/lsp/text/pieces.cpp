#include "lsp/text/pieces.hpp"

#include <utf8.h>

#include <algorithm>

#include "base/budget.hpp"
#include "data/characters.hpp"
#include "data/spelling.hpp"

namespace lockstep::lsp {
namespace {

std::size_t string_size(std::string_view text) {
    std::size_t at = 1;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') {
        at += text.substr(at).starts_with("\\\"") || text.substr(at).starts_with("\\\\") ? 2 : 1;
    }
    return text.substr(at).starts_with('"') ? at + 1 : at;
}

std::size_t word_size(std::string_view text, bool has_primes) {
    const char* end = text.data();
    for (const char* next = end; end != text.data() + text.size(); end = next) {
        const char32_t c = utf8::unchecked::next(next);
        if (!data::is_letter_or_digit(c) && !(has_primes && c == '\'')) {
            break;
        }
    }
    return end - text.data();
}

}  // namespace

std::vector<Piece> pieces_of(std::string_view text, std::span<const std::string> line_comments, std::string_view path) {
    const bool has_blocks = std::ranges::count(line_comments, "//") > 0;
    const bool has_primes = path.ends_with(".mcrl2") || path.ends_with(".mcf");
    std::vector<Piece> pieces;
    for (std::size_t at = 0; at < text.size();) {
        checkpoint();
        const std::string_view rest = text.substr(at);
        auto after = rest.begin();
        const char32_t c = utf8::unchecked::next(after);
        Piece piece{Piece::Kind::symbol, at, {rest.begin(), after}};
        if (data::is_space(c)) {
            at = piece.end();
            continue;
        }
        if (std::ranges::any_of(line_comments, [&](const std::string& mark) { return rest.starts_with(mark); })) {
            piece = {Piece::Kind::comment, at, rest.substr(0, rest.find('\n'))};
        } else if (has_blocks && rest.starts_with("/*")) {
            const std::size_t close = std::min(data::comment_close(rest, path.ends_with(".poosl")), rest.size());
            piece = {Piece::Kind::comment, at, rest.substr(0, close + 2)};
        } else if (c == '"') {
            piece = {Piece::Kind::string, at, rest.substr(0, string_size(rest))};
        } else if (data::is_letter_or_digit(c)) {
            piece = {data::is_digit(c) ? Piece::Kind::number : Piece::Kind::word, at,
                     rest.substr(0, word_size(rest, has_primes))};
        }
        at = pieces.emplace_back(piece).end();
    }
    return pieces;
}

const Piece* code_before(std::span<const Piece> pieces, std::size_t offset) {
    const auto earlier = pieces.first(std::ranges::upper_bound(pieces, offset, {}, &Piece::end) - pieces.begin());
    const auto found = std::find_if(earlier.rbegin(), earlier.rend(),
                                    [](const Piece& piece) { return piece.kind != Piece::Kind::comment; });
    return found == earlier.rend() ? nullptr : &*found;
}

}  // namespace lockstep::lsp
