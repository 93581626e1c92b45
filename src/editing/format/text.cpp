#include "editing/format/text.hpp"

#include <absl/strings/str_split.h>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::editing::layout {
namespace {

/// The length of the comment that the gap starts with, or zero.
std::size_t comment_length(std::string_view gap, const std::vector<custom::Comment>& kinds, bool nests) {
    const custom::Comment* kind = nullptr;
    for (const custom::Comment& other : kinds) {
        if (gap.starts_with(other.open) && (kind == nullptr || other.open.size() > kind->open.size())) {
            kind = &other;
        }
    }
    if (kind == nullptr) {
        return 0;
    }
    if (kind->close.empty()) {
        return std::max(kind->open.size(), gap.substr(0, gap.find('\n')).find_last_not_of(" \t") + 1);
    }
    std::size_t at = kind->open.size();
    for (std::size_t depth = 1; depth > 0 && at < gap.size();) {
        if (gap.substr(at).starts_with(kind->close)) {
            --depth;
            at += kind->close.size();
        } else if (nests && gap.substr(at).starts_with(kind->open)) {
            ++depth;
            at += kind->open.size();
        } else {
            ++at;
        }
    }
    return at;
}

bool same_comment(std::string_view a, std::string_view b) {
    const auto lines = [](std::string_view comment) -> std::vector<std::string> {
        return absl::StrSplit(std::string(comment), '\n');
    };
    return a == b || std::ranges::equal(lines(a), lines(b), {}, trimmed, trimmed);
}

}  // namespace

const Token& Text::operator[](std::size_t at) const {
    static const Token none;
    return at < tokens.size() ? tokens[at] : none;
}

std::size_t Text::token_at(std::size_t offset) const {
    return std::ranges::lower_bound(tokens, offset, {}, [&](const Token& token) { return offset_of(token.text); }) -
           tokens.begin();
}

bool Text::touches(std::size_t at) const {
    return at > 0 && at < tokens.size() && tokens[at - 1].text.end() == tokens[at].text.begin();
}

void read_gaps(Text& text, const std::vector<custom::Comment>& kinds, bool comments_nest) {
    std::size_t end = 0;
    const auto read_up_to = [&](std::size_t offset) {
        const std::string_view gap = text.source.substr(end, offset - end);
        for (std::size_t at = 0; at < gap.size();) {
            checkpoint();
            const std::size_t length = comment_length(gap.substr(at), kinds, comments_nest);
            if (length > 0) {
                text.comments.push_back(gap.substr(at, length));
            }
            at += std::max<std::size_t>(length, 1);
        }
        return gap;
    };
    for (Token& token : text.tokens) {
        token.starts_line = read_up_to(text.offset_of(token.text)).find('\n') != std::string_view::npos || end == 0;
        end = text.offset_of(token.text) + token.text.size();
    }
    read_up_to(text.source.size());
}

bool same_content(const Text& a, const Text& b) {
    const auto same_token = [](const Token& one, const Token& other) {
        return one.text == other.text && one.starts_line == other.starts_line;
    };
    return std::ranges::equal(a.tokens, b.tokens, same_token) &&
           std::ranges::equal(a.comments, b.comments, same_comment);
}

}  // namespace lockstep::editing::layout
