#include "data/spelling.hpp"

#include <utf8.h>

#include "data/characters.hpp"

namespace lockstep::data {

bool is_word(std::string_view text) {
    if (text.empty() || !utf8::is_valid(text.begin(), text.end()) || is_digit(text.front())) {
        return false;
    }
    for (std::string_view::iterator at = text.begin(); at != text.end();) {
        if (!is_letter_or_digit(utf8::unchecked::next(at))) {
            return false;
        }
    }
    return true;
}

bool starts_line(std::string_view text, std::size_t offset) {
    const std::size_t last = text.substr(0, offset).find_last_not_of(" \t");
    return last == std::string_view::npos || text[last] == '\n';
}

std::size_t comment_close(std::string_view text, bool nests) {
    for (std::size_t at = 2, depth = 1; at + 1 < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        if (pair == "*/" || (nests && pair == "/*")) {
            depth = pair == "*/" ? depth - 1 : depth + 1;
            if (depth == 0) {
                return at;
            }
            ++at;
        }
    }
    return std::string_view::npos;
}

}  // namespace lockstep::data
