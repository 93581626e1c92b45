#include "cli/transform/file_names.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace lockstep::cli {

std::string FileNames::take(std::string_view name) {
    constexpr std::size_t longest_stem = 50;
    std::string stem(name.empty() ? "output" : first_characters(name, longest_stem));
    std::ranges::replace_if(
        stem, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c) && c != '-'; }, '_');
    std::string unique = stem;
    for (std::size_t number = 2; !taken_.insert(absl::AsciiStrToLower(unique)).second; ++number) {
        unique = fmt::format("{}-{}", stem, number);
    }
    return unique;
}

}  // namespace lockstep::cli
