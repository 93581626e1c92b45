#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lsp/project.hpp"

namespace lockstep::lsp {

// What an editor can ask about a document. Offsets are within its source. Each may throw `Refusal` or `Stopped`.

struct Hover {
    Range range;
    std::string title;      // its kind and name
    std::string signature;  // a line for each meaning
    std::string comment;
};

std::optional<Hover> hover(Project& project, Document& document, std::size_t offset);
std::vector<Place> definitions(Project& project, Document& document, std::size_t offset);

struct Reference {
    Place place;
    bool declares = false;
};

std::vector<Reference> references(Project& project, Document& document, std::size_t offset, bool in_other_files);

/// The name there, if there is one. Refuses what `rename` would refuse for any new name.
std::optional<Range> renamable(Project& project, Document& document, std::size_t offset);

/// Edits by plain path. It refuses unless every name means after them what it meant before.
std::map<std::string, std::vector<Edit>> rename(Project& project, Document& document, std::size_t offset,
                                                const std::string& name);

struct Completion {
    std::string label;
    int kind = 1;  // the protocol's number
    std::string detail;
};

struct Completions {
    Range range;                    // the part of a word that they replace
    std::vector<Completion> items;  // the likeliest first
    bool is_cut_short = false;
};

Completions complete(Project& project, Document& document, std::size_t offset);

inline constexpr std::array<std::string_view, 15> colour_names{
    "keyword",  "comment",   "string",   "number", "namespace", "type",   "enumMember", "property",
    "variable", "parameter", "function", "event",  "struct",    "method", "macro"};
inline constexpr std::array<std::string_view, 2> colour_modifiers{"declaration", "readonly"};

/// Semantic tokens in the protocol's relative format. None spans lines or overlaps another.
std::vector<std::uint32_t> colours(Project& project, Document& document);

struct Fix {
    std::string title;
    Diagnostic diagnostic;
    Edit edit;
    bool is_preferred = false;
};

/// For the diagnostics on the lines of the range. Each has been tried, and removes its diagnostic.
std::vector<Fix> quick_fixes(Project& project, Document& document, Range range);

/// It keeps the document's line ends. A text with errors gets no edits.
std::vector<Edit> format(Project& project, Document& document);

}  // namespace lockstep::lsp
