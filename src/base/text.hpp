#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/count.hpp"

namespace lockstep {

std::string_view without_byte_order_mark(std::string_view text);
std::string_view trimmed(std::string_view text);
std::size_t count_characters(std::string_view utf8);

/// The first `count` characters.
std::string_view first_characters(std::string_view utf8, std::size_t count);

/// The text with a visible stand-in for each control character and each byte that is not UTF-8, safe to show on a
/// terminal.
std::string printable(std::string_view text);

/// A user's word in a message: in quotes, and shortened if it is very long.
std::string in_quotes(std::string_view text);

/// One word for a POSIX shell, quoted only if it needs to be.
std::string shell_word(std::string_view text);

/// The same for a file's name, which must not look like an option.
std::string shell_path(const std::string& path);

/// "1.5 GiB"
std::string format_bytes(std::uint64_t bytes);

/// "a, b or c", with `last` as the word before the last item. A long list is cut short.
std::string listed(std::span<const std::string> items, std::string_view last);

/// "did you mean 'x'?" for the candidate that `name` most likely misspells, or else `otherwise`.
std::string suggestion(std::string_view name, std::span<const std::string> candidates, std::string otherwise = {});

}  // namespace lockstep
