#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

/// The source line with a mark under the location. Of a very long line only the part around the mark is shown.
std::string excerpt(const Location& location, const Style& style) {
    constexpr std::size_t most_before = 80;
    constexpr std::size_t most_shown = 140;
    const Position position = location.position();
    std::string_view line = location.source->line_at(location.begin);
    const std::size_t dropped = position.column - 1 - std::min(position.column - 1, most_before);
    line.remove_prefix(first_characters(line, dropped).size());
    const std::string_view shown = first_characters(line, most_shown);

    const std::string_view cut = dropped > 0 ? "..." : "";
    const std::size_t before = position.column - 1 - dropped;
    const std::size_t marked = std::min(count_characters(location.text()), count_characters(shown) - before);
    const std::string number = std::to_string(position.line);
    return fmt::format("  {} | {}{}{}\n  {:{}} | {:{}}{}\n", number, cut, printable(shown),
                       shown.size() < line.size() ? "..." : "", "", number.size(), "", cut.size() + before,
                       style.bold(std::string(std::max<std::size_t>(marked, 1), '^')));
}

}  // namespace

std::string describe(const Diagnostic& diagnostic, const Style& style) {
    std::string place = diagnostic.file.empty() ? "lockstep" : printable(diagnostic.file);
    if (diagnostic.location) {
        const Position position = diagnostic.location.position();
        place += fmt::format(":{}:{}", position.line, position.column);
    }
    const bool is_error = diagnostic.severity == Severity::error;
    std::string text = fmt::format("{}: {}: {}\n", style.bold(place),
                                   is_error ? style.bad("error") : style.doubtful("warning"), diagnostic.message);
    if (diagnostic.location) {
        text += excerpt(diagnostic.location, style);
    }
    if (!diagnostic.hint.empty()) {
        text += fmt::format("  hint: {}\n", diagnostic.hint);
    }
    return text;
}

}  // namespace lockstep::report
