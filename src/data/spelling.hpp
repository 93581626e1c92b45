#pragma once

#include <cstddef>
#include <string_view>

#include "base/source.hpp"

// What the lexers, the parsers and the editors must agree on about raw text.

namespace lockstep::data {

/// Whether it is UTF-8, and a letter followed by letters and digits.
bool is_word(std::string_view text);

/// Whether only blanks stand before this place on its line.
bool starts_line(std::string_view text, std::size_t offset);
inline bool starts_line(const Location& place) { return starts_line(place.source->text(), place.begin); }

/// Where the `*/` is that closes the comment which the text starts with, or `npos`.
std::size_t comment_close(std::string_view text, bool nests);

}  // namespace lockstep::data
