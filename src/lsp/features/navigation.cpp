#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/budget_use.hpp"
#include "base/text.hpp"
#include "editing/rename.hpp"
#include "lsp/features/features.hpp"
#include "lsp/features/kinds.hpp"

namespace lockstep::lsp {
namespace {

/// Without the marks that make it one.
std::string comment_text(std::string_view comment) {
    if (comment.starts_with("/*") && comment.ends_with("*/")) {
        comment.remove_suffix(2);
    }
    std::vector<std::string> lines = absl::StrSplit(std::string(comment), '\n');
    for (std::string& line : lines) {
        line.erase(0, line.find_first_not_of(" \t"));
        line = trimmed(line.erase(0, line.find_first_not_of("/*%#-;")));
    }
    return absl::StrJoin(lines, "\n");
}

/// The comment lines right above the declaration's line, or else the comment at its end.
std::string comment_on(const Symbol& symbol, const Reading& reading) {
    const auto& source = symbol.name.source;
    const Location line = line_around(source, symbol.name.begin);
    if (symbol.parent != nullptr && symbol.parent->name.begin >= line.begin) {
        return {};  // it is about the outer one
    }
    const std::vector<Piece> pieces = reading.pieces(*source);
    std::string text;
    auto below = std::ranges::lower_bound(pieces, line.begin, {}, &Piece::begin);
    for (; below != pieces.begin() && below[-1].kind == Piece::Kind::comment; --below) {
        const Piece& above = below[-1];
        const std::size_t start = line_around(source, above.begin).begin;
        if (std::ranges::count(source->text().substr(above.end(), below->begin - above.end()), '\n') > 1 ||
            !trimmed(source->text().substr(start, above.begin - start)).empty()) {
            break;
        }
        text.insert(0, comment_text(above.text) + '\n');
    }
    const Piece& last = std::ranges::lower_bound(pieces, line.end, {}, &Piece::begin)[-1];
    return std::string(trimmed(text.empty() && last.kind == Piece::Kind::comment ? comment_text(last.text) : text));
}

editing::Occurrences everywhere(const Project& project, const Document& document, const Symbol& symbol) {
    const FileOverlay overlay(project.texts());
    return editing::occurrences_of(symbol.name, document.path, project.workspace, *budget_in_use());
}

void refuse_obstacle(const editing::Occurrences& found) {
    if (!found.obstacle.empty()) {
        throw Refusal(found.obstacle);
    }
}

}  // namespace

std::optional<Hover> hover(Project& project, Document& document, std::size_t offset) {
    constexpr std::size_t most_meanings = 8;
    const Reading& reading = project.read(document);
    const std::span<const Occurrence> at = reading.at(offset);
    if (at.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> lines;
    for (const Occurrence& occurrence : at.first(std::min(at.size(), most_meanings))) {
        const Symbol& symbol = *occurrence.symbol;
        lines.push_back(symbol.detail.empty() ? std::string(symbol.name.text()) : symbol.detail);
    }
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    return Hover{project.place_of(at.front().name).range,
                 fmt::format("{} {}", names_of(at.front().symbol->kind).word, at.front().symbol->name.text()),
                 absl::StrJoin(lines, "\n"), comment_on(*at.front().symbol, reading)};
}

std::vector<Place> definitions(Project& project, Document& document, std::size_t offset) {
    const Reading& reading = project.read(document);
    std::vector<Place> places;
    for (const Occurrence& occurrence : reading.at(offset)) {
        if (reading.reads(occurrence.symbol->path)) {
            places.push_back(project.place_of(occurrence.symbol->name));
        }
    }
    return places;
}

std::vector<Reference> references(Project& project, Document& document, std::size_t offset, bool in_other_files) {
    const Reading& reading = project.read(document);
    std::map<Place, bool> declares;
    for (const Occurrence& meaning : reading.at(offset)) {
        for (const Occurrence& occurrence : reading.occurrences_in(document.path)) {
            if (occurrence.symbol == meaning.symbol) {
                declares[project.place_of(occurrence.name)] |= occurrence.declares;
            }
        }
        if (in_other_files && reading.reads(meaning.symbol->path)) {
            for (const Location& place : everywhere(project, document, *meaning.symbol).places) {
                declares.try_emplace(project.place_of(place), false);
            }
            declares[project.place_of(meaning.symbol->name)] = true;
        }
    }
    std::vector<Reference> all;
    all.reserve(declares.size());
    for (const auto& [place, is_declaration] : declares) {
        all.push_back({place, is_declaration});
    }
    return all;
}

std::optional<Range> renamable(Project& project, Document& document, std::size_t offset) {
    const std::span<const Occurrence> at = project.read(document).at(offset);
    if (at.empty()) {
        return std::nullopt;
    }
    refuse_obstacle(everywhere(project, document, *at.front().symbol));
    return project.place_of(at.front().name).range;
}

std::map<std::string, std::vector<Edit>> rename(Project& project, Document& document, std::size_t offset,
                                                const std::string& name) {
    document.is_stale = true;  // a file on the disk may have changed unnoticed
    const std::span<const Occurrence> at = project.read(document).at(offset);
    if (at.empty()) {
        throw Refusal("there is no name here that can be renamed");
    }
    const Symbol& symbol = *at.front().symbol;
    std::set<Place> places;
    std::vector<std::string> files;  // one name for each
    const auto rename_from = [&](const std::string& path, const Location& declaration) {
        const FileOverlay overlay(project.texts());
        const editing::Occurrences found =
            editing::renaming(declaration, name, path, project.workspace, *budget_in_use());
        refuse_obstacle(found);
        for (const Location& location : found.places) {
            Place place = project.place_of(location);
            const auto known =
                std::ranges::find_if(files, [&](const std::string& file) { return is_same_file(file, place.path); });
            place.path = known == files.end() ? files.emplace_back(place.path) : *known;
            places.insert(std::move(place));
        }
    };
    rename_from(document.path, symbol.name);
    for (auto& [path, other] : project.documents) {
        if (&other == &document || !project.read(other, false).reads(symbol.path)) {
            continue;
        }
        for (const Symbol& same : project.read(other).symbols()) {
            if (same.name.begin == symbol.name.begin && is_same_file(same.path, symbol.path)) {
                rename_from(path, same.name);
                break;
            }
        }
    }
    std::map<std::string, std::vector<Edit>> edits;
    for (const Place& place : places) {
        edits[place.path].push_back({place.range, name});
    }
    return edits;
}

}  // namespace lockstep::lsp
