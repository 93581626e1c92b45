#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::lsp {

/// A token or a comment, cut roughly enough to serve every notation and any broken text.
struct Piece {
    enum class Kind : std::uint8_t { word, number, string, comment, symbol };

    Kind kind = Kind::symbol;
    std::size_t begin = 0;
    std::string_view text;  // a symbol is one character

    std::size_t end() const { return begin + text.size(); }
};

/// Everything in the UTF-8 text but white space. Where `//` starts a comment, so does `/*`. `path` tells whether those
/// nest, and whether a name may hold a prime.
std::vector<Piece> pieces_of(std::string_view text, std::span<const std::string> line_comments, std::string_view path);

/// The last piece that ends at or before `offset` and is no comment, or null.
const Piece* code_before(std::span<const Piece> pieces, std::size_t offset);

}  // namespace lockstep::lsp
