#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "lsp/features/features.hpp"

namespace lockstep::lsp {
namespace {

/// Each costs a reading.
constexpr std::size_t most_fixes_tried = 12;

struct Guess {
    std::string title;
    Location place;
    std::string text;
};

/// The a, b and c of "START'a', 'b' or 'c'END".
std::vector<std::string> quoted_between(std::string_view text, std::string_view start, std::string_view end) {
    const std::size_t begin = text.find(start);
    if (begin == std::string_view::npos) {
        return {};
    }
    std::vector<std::string> all;
    const std::string rest(text.substr(begin + start.size()));
    for (const std::string& word : std::vector<std::string>(absl::StrSplit(rest.substr(0, rest.rfind(end)), ' '))) {
        const std::size_t close = word.rfind('\'');
        if (word.starts_with('\'') && close > 1) {
            all.push_back(word.substr(1, close - 1));
        }
    }
    return all;
}

/// A diagnostic may cover a whole call or path, of which one word is misspelt.
Location misspelt(const Location& place, std::span<const Piece> pieces, const std::string& meant) {
    for (auto at = std::ranges::lower_bound(pieces, place.begin, {}, &Piece::begin);
         at != pieces.end() && at->end() <= place.end; ++at) {
        if (at->kind == Piece::Kind::word && at->text != meant && !suggestion(at->text, {&meant, 1}).empty()) {
            return {place.source, at->begin, at->end()};
        }
    }
    return place;
}

/// A character that the notation lacks may still mean something to its writer, so only some are removed.
void guess_for_stray(const Location& place, std::vector<Guess>& all) {
    static const std::map<std::string_view, std::string_view> meanings{
        {"¬", " not "}, {"~", " not "}, {"∧", " and "}, {"∨", " or "},  {"−", "-"},    {"–", "-"},
        {"×", "*"},     {"≤", "<="},    {"≥", ">="},    {"≠", "!="},    {"$", ""},     {"@", ""},
        {"`", ""},      {"§", ""},      {";", ""},      {"\u200B", ""}, {"\uFEFF", ""}};
    const auto found = meanings.find(place.text());
    if (found == meanings.end()) {
        return;
    }
    std::string_view text = found->second;
    if (text.starts_with(' ') && place.source->text().substr(0, place.begin).ends_with(' ')) {
        text.remove_prefix(1);
    }
    if (text.ends_with(' ') && place.source->text().substr(place.end).starts_with(' ')) {
        text.remove_suffix(1);
    }
    all.push_back({text.empty() ? "Remove " + in_quotes(place.text()) : "Change to " + in_quotes(trimmed(text)), place,
                   std::string(text)});
}

/// After an operand, `#` or `%` may be meant as an operator, unless it is set apart.
bool may_start_comment(const Location& place) {
    const std::size_t start = line_around(place.source, place.begin).begin;
    const std::string_view before = trimmed(place.source->text().substr(start, place.begin - start));
    return before.empty() || place.source->text().substr(0, place.begin).ends_with("  ") ||
           std::string_view("{};").find(before.back()) != std::string_view::npos;
}

/// What else is wrong from the line of a stray character on may follow from that.
bool follows_from_stray(const Diagnostic& mistake, const Reading& reading) {
    const auto is_stray = [](const Diagnostic& one) { return one.message.starts_with("unexpected character"); };
    return !is_stray(mistake) && std::ranges::any_of(reading.analysis().diagnostics, [&](const Diagnostic& one) {
        return is_stray(one) && one.location && one.file == mistake.file &&
               one.location.position().line <= mistake.location.position().line;
    });
}

std::vector<Guess> guesses_for(const Diagnostic& diagnostic, std::span<const Piece> pieces) {
    const Location& place = diagnostic.location;
    std::vector<Guess> all;
    for (const std::string& meant : quoted_between(diagnostic.hint, "did you mean ", "?")) {
        all.push_back({"Change to " + in_quotes(meant), misspelt(place, pieces, meant), meant});
    }
    const Piece* const previous = code_before(pieces, place.begin);
    if (diagnostic.message.starts_with("expected '") && previous != nullptr) {
        for (const std::string& token : quoted_between(diagnostic.message, "expected ", ", found")) {
            const Location wrong = misspelt(place, pieces, token);
            const bool is_part = !wrong.text().empty() && token.find(wrong.text()) != std::string::npos;
            if (all.empty() && (is_part || !suggestion(wrong.text(), {&token, 1}).empty())) {
                all.push_back({"Change to " + in_quotes(token), wrong, token});
            }
            const bool is_tight = token.size() == 1 && std::string_view(";,:)]").find(token[0]) != std::string::npos;
            const bool touches = previous->end() == place.begin && place.end > place.begin;
            all.push_back({"Insert " + in_quotes(token),
                           {place.source, previous->end(), previous->end()},
                           is_tight ? token : fmt::format(" {}{}", token, touches ? " " : "")});
        }
    }
    if (diagnostic.message.ends_with("no closing quote")) {
        all.push_back({"Close the quote", {place.source, place.end, place.end}, "\""});
    } else if (diagnostic.hint == "a comment starts with '//'" && may_start_comment(place)) {
        all.push_back({"Change to '//'", place, "//"});
    } else if (diagnostic.hint.starts_with("remove it")) {
        guess_for_stray(place, all);
    }
    return all;
}

/// Whether the mistake is gone, and no other has come on its line.
bool mends(const Reading& before, const Reading& after, const Diagnostic& mistake, const Location& changed) {
    const std::size_t first = std::min(changed.position().line, mistake.location.position().line);
    const std::size_t last = mistake.location.position().line;
    const auto count_near = [&](const Reading& reading) {
        return std::ranges::count_if(reading.analysis().diagnostics, [&](const Diagnostic& one) {
            return one.location && one.file == mistake.file && one.location.position().line >= first &&
                   one.location.position().line <= last &&
                   (one.severity == Severity::error || one.message == mistake.message);
        });
    };
    return count_near(after) < count_near(before);
}

}  // namespace

std::vector<Fix> quick_fixes(Project& project, Document& document, Range range) {
    const Reading& reading = project.read(document, false);
    std::vector<Fix> fixes;
    std::size_t tried = 0;
    for (const Diagnostic& diagnostic : reading.analysis().diagnostics) {
        const Place place = diagnostic.location ? project.place_of(diagnostic.location) : Place();
        if (place.path != document.path || !shares_line(place.range, range) ||
            follows_from_stray(diagnostic, reading)) {
            continue;
        }
        const std::size_t earlier = fixes.size();
        for (const Guess& guess : guesses_for(diagnostic, reading.pieces(*diagnostic.location.source))) {
            if (tried == most_fixes_tried) {
                return fixes;
            }
            ++tried;
            const Edit edit{project.place_of(guess.place).range, guess.text};
            FileOverlay::Texts texts = project.texts();
            texts[document.path] = std::make_shared<const std::string>(edited(*document.text, edit.range, edit.text));
            if (mends(reading, Reading(document.path, std::move(texts), project.workspace, false), diagnostic,
                      guess.place)) {
                fixes.push_back({guess.title, diagnostic, edit});
            }
        }
        if (fixes.size() == earlier + 1) {
            fixes.back().is_preferred = true;
        }
    }
    return fixes;
}

}  // namespace lockstep::lsp
