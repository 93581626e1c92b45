#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lsp/project.hpp"

namespace lockstep::lsp {

/// A diagnostic as the editor gets it.
struct Mark {
    /// With the protocol's numbers.
    enum class Level : std::uint8_t { error = 1, warning = 2, information = 3 };

    struct Note {
        Place place;
        std::string message;

        bool operator==(const Note&) const = default;
    };

    /// A change that the check has shown to remove a violation.
    struct Repair {
        std::string title;
        std::vector<Edit> edits;

        bool operator==(const Repair&) const = default;
    };

    Place place;
    Level level = Level::error;
    std::string message;
    std::string code;  // for the result of a check: "violated" or "undecided"
    std::vector<Note> notes;
    std::vector<Repair> repairs;

    bool operator==(const Mark&) const = default;
};

/// For what has no place of its own.
Place first_line_of(const Project& project, const Document& document);

std::string with_hint(const std::string& message, const std::string& hint);
Mark mark_of(const Diagnostic& diagnostic, const Project& project, const Document& document);

/// Those of its last reading, also in other files.
std::vector<Mark> marks_of(const Project& project, const Document& document);

/// If the errors are all in other files, one more mark in the document says so.
std::vector<Mark> with_pointer(std::vector<Mark> marks, const Project& project, const Document& document);

}  // namespace lockstep::lsp
