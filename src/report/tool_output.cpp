#include "report/tool_output.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::report {

std::string indented(std::string_view text) {
    constexpr std::size_t longest_line = 300;
    std::string result;
    for (const auto line : absl::StrSplit(std::string(text), '\n', absl::SkipWhitespace())) {
        const std::string kept(absl::StripTrailingAsciiWhitespace(line));
        result += fmt::format("    {}\n", printable(first_characters(kept, longest_line)));
    }
    return result;
}

std::string titled_output(std::string_view title, std::string_view output) {
    return trimmed(output).empty() ? "" : fmt::format("  {}:\n{}", title, indented(output));
}

}  // namespace lockstep::report
