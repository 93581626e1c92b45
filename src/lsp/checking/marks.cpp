#include "lsp/checking/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace lockstep::lsp {

Place first_line_of(const Project& project, const Document& document) {
    return project.place_of(line_around(document.source(), 0));
}

std::string with_hint(const std::string& message, const std::string& hint) {
    return hint.empty() ? message : fmt::format("{}\nhint: {}", message, hint);
}

Mark mark_of(const Diagnostic& diagnostic, const Project& project, const Document& document) {
    Mark mark{.level = diagnostic.severity == Severity::error ? Mark::Level::error : Mark::Level::warning,
              .message = with_hint(diagnostic.message, diagnostic.hint)};
    const std::string path = plain_path(diagnostic.location ? diagnostic.location.source->name() : diagnostic.file);
    if (diagnostic.location && document.reading->reads(path)) {
        mark.place = project.place_of(diagnostic.location);
    } else {
        mark.place = first_line_of(project, document);
        if (!path.empty() && path != document.path) {
            mark.message = fmt::format("{}: {}", diagnostic.file, mark.message);
        }
    }
    return mark;
}

std::vector<Mark> marks_of(const Project& project, const Document& document) {
    if (!document.stopped.empty()) {
        return {{first_line_of(project, document), Mark::Level::warning,
                 "this file may have errors: reading it " + document.stopped}};
    }
    std::vector<Mark> marks;
    marks.reserve(document.reading->analysis().diagnostics.size());
    for (const Diagnostic& diagnostic : document.reading->analysis().diagnostics) {
        marks.push_back(mark_of(diagnostic, project, document));
    }
    return with_pointer(std::move(marks), project, document);
}

std::vector<Mark> with_pointer(std::vector<Mark> marks, const Project& project, const Document& document) {
    std::vector<Mark::Note> errors;
    for (const Mark& mark : marks) {
        if (mark.level == Mark::Level::error) {
            errors.push_back({mark.place, mark.message});
        }
    }
    const auto is_own = [&](const Mark::Note& error) { return error.place.path == document.path; };
    if (!errors.empty() && std::ranges::none_of(errors, is_own)) {
        const std::string name = std::filesystem::path(errors.front().place.path).filename();
        marks.push_back({.place = first_line_of(project, document),
                         .message = fmt::format("{}, which this file needs, has errors", name),
                         .notes = errors});
    }
    return marks;
}

}  // namespace lockstep::lsp
