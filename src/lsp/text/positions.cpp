#include "lsp/text/positions.hpp"

#include <algorithm>

namespace lockstep::lsp {
namespace {

/// Those of the character that this byte starts.
std::size_t code_units(char byte) {
    const auto bits = static_cast<unsigned char>(byte);
    if (bits >= 0xF0) {
        return 2;
    }
    return (bits & 0xC0) == 0x80 ? 0 : 1;
}

bool ends_line(char c) { return c == '\n' || c == '\r'; }

Point point_in(const std::shared_ptr<const Source>& source, std::size_t wanted) {
    const std::size_t offset = std::min(wanted, source->text().size());
    const std::size_t start = line_around(source, offset).begin;
    return {source->position(start).line - 1, utf16_length(source->text().substr(start, offset - start))};
}

}  // namespace

std::size_t utf16_length(std::string_view utf8) {
    std::size_t length = 0;
    for (const char byte : utf8) {
        length += code_units(byte);
    }
    return length;
}

std::size_t offset_at(std::string_view text, Point point) {
    std::size_t at = 0;
    for (std::size_t line = 0; line < point.line && at < text.size(); ++line) {
        at = std::find_if(text.begin() + at, text.end(), [](char c) { return ends_line(c); }) - text.begin();
        at = std::min(text.size(), at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
    }
    for (std::size_t units = 0; at < text.size() && !ends_line(text[at]); ++at) {
        units += code_units(text[at]);
        if (units > point.character) {
            break;
        }
    }
    return at;
}

std::string edited(std::string_view text, Range range, std::string_view replacement) {
    const auto [first, last] = std::minmax(range.start, range.end);
    const std::size_t begin = offset_at(text, first);
    const std::size_t end = first == last ? begin : offset_at(text, last);
    std::string result;
    result.reserve(text.size() + replacement.size());
    result.append(text, 0, begin).append(replacement).append(text, end);
    return result;
}

Range range_in_source(const Location& location) {
    return {point_in(location.source, location.begin), point_in(location.source, location.end)};
}

Location line_around(const std::shared_ptr<const Source>& source, std::size_t offset) {
    const std::string_view line = source->line_at(offset);
    const auto begin = static_cast<std::size_t>(line.data() - source->text().data());
    return {source, begin, begin + line.size()};
}

}  // namespace lockstep::lsp
