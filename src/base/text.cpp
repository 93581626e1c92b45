#include "base/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace lockstep {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

/// Edits that turn `a` into `b`, ignoring case, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]);
    };
    std::vector<std::size_t> before(b.size() + 1);
    std::vector<std::size_t> last(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(last.begin(), last.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                row[j] = std::min(row[j], before[j - 2] + 1);
            }
        }
        before.swap(last);
        last.swap(row);
    }
    return last.back();
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::size_t count_characters(std::string_view utf8) { return std::ranges::count_if(utf8, starts_character); }

std::string_view first_characters(std::string_view utf8, std::size_t count) {
    const auto* const end = std::ranges::find_if(utf8, [&](char c) { return starts_character(c) && count-- == 0; });
    return {utf8.begin(), end};
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : utf8::replace_invalid(text)) {
        if (absl::ascii_iscntrl(c)) {
            shown += c == '\t' ? " " : "\uFFFD";
        } else {
            shown += c;
        }
    }
    return shown;
}

std::string in_quotes(std::string_view text) {
    const std::string_view shown = first_characters(text, 80);
    return fmt::format("'{}{}'", printable(shown), shown.size() < text.size() ? "..." : "");
}

std::string shell_word(std::string_view text) {
    const auto plain = [](char c) {
        return absl::ascii_isalnum(c) || std::string_view("_-./+:@,=").find(c) != std::string_view::npos;
    };
    std::string word(text);
    if (!word.empty() && std::ranges::all_of(word, plain)) {
        return word;
    }
    return "'" + absl::StrReplaceAll(word, {{"'", "'\\''"}}) + "'";
}

std::string shell_path(const std::string& path) { return shell_word(path.starts_with('-') ? "./" + path : path); }

std::string format_bytes(std::uint64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024) {
        return counted(bytes, "byte");
    }
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, units[unit]);
}

std::string listed(std::span<const std::string> items, std::string_view last) {
    constexpr std::size_t most = 12;
    if (items.size() > most) {
        return fmt::format("{} {} {} more", fmt::join(items.first(most - 1), ", "), last, items.size() - most + 1);
    }
    if (items.size() < 2) {
        return items.empty() ? "" : items.front();
    }
    return fmt::format("{} {} {}", fmt::join(items.first(items.size() - 1), ", "), last, items.back());
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates, std::string otherwise) {
    constexpr std::size_t longest_compared = 200;
    const std::string* best = nullptr;
    std::size_t bound = name.size() > longest_compared ? 0 : (name.size() + 1) / 3 + 1;
    for (const std::string& candidate : candidates) {
        if (std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size()) >= bound) {
            continue;
        }
        if (const std::size_t distance = edit_distance(name, candidate); distance < bound) {
            bound = distance;
            best = &candidate;
        }
    }
    return best != nullptr ? fmt::format("did you mean {}?", in_quotes(*best)) : std::move(otherwise);
}

}  // namespace lockstep
