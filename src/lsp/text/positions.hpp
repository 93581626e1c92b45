#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/source.hpp"

namespace lockstep::lsp {

/// A place as the protocol counts it: both from 0, and the column in UTF-16 code units.
struct Point {
    std::size_t line = 0;
    std::size_t character = 0;

    auto operator<=>(const Point&) const = default;
};

struct Range {
    Point start;
    Point end;

    auto operator<=>(const Range&) const = default;
};

struct Place {
    std::string path;  // plain
    Range range;

    auto operator<=>(const Place&) const = default;
};

struct Edit {
    Range range;
    std::string text;

    bool operator==(const Edit&) const = default;
};

inline bool shares_line(Range a, Range b) { return a.start.line <= b.end.line && b.start.line <= a.end.line; }

std::size_t utf16_length(std::string_view utf8);

/// Lines end in `\n`, `\r\n` or `\r`. A point past the end of its line, or of the text, is at that end, and one within
/// a character is before it.
std::size_t offset_at(std::string_view text, Point point);

std::string edited(std::string_view text, Range range, std::string_view replacement);

/// Within its source, which has no byte order mark.
Range range_in_source(const Location& location);

/// The line that holds `offset`, without its end.
Location line_around(const std::shared_ptr<const Source>& source, std::size_t offset);

}  // namespace lockstep::lsp
