#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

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
    } else if (diagnostic.hint == "a comment starts with '//'") {
        all.push_back({"Change to '//'", place, "//"});
    } else if (diagnostic.hint.starts_with("remove it")) {
        all.push_back({"Remove " + in_quotes(place.text()), place, ""});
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
        if (place.path != document.path || !shares_line(place.range, range)) {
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
