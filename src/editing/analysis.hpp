#pragma once

#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/symbols.hpp"

namespace lockstep::editing {

/// What an editor's settings say about files that do not stand alone.
struct Workspace {
    std::vector<std::string> languages;  // `.lang` files, besides those that are found next to a model
};

/// What reading and checking a file tells, without running it.
struct Analysis {
    std::vector<Diagnostic> diagnostics;  // also in the files that it reads

    /// Once each, and sorted by file and place. With errors there are as many as could be found.
    std::vector<SymbolLog::Declaration> declarations;
    std::vector<SymbolLog::Use> uses;

    /// Those of `uses` that go by their spelling alone, since the reader did not come to them: after an error, or in a
    /// component without an instance. Sorted likewise.
    std::vector<Location> guesses;

    /// Unless it is empty, why no name can be renamed. `renaming` also knows the obstacles for one name.
    std::string obstacle;

    std::string subject;             // the `companion_of` a file that does not stand alone, unless that is a language
    std::string language;            // the `.lang` file of the model or the subject, if it has one
    std::vector<std::string> files;  // the plain paths of all that it looked at

    std::vector<std::string> line_comments;  // the marks that start one
    std::vector<std::string> keywords;
    std::vector<std::string> built_ins;
};

/// Reads through any `FileOverlay`, and neither lowers nor explores the file. Only a companion whose labels cannot be
/// known otherwise is searched, up to 20,000 states. Bad input is in the result. Throws `Stopped`.
Analysis analyse(const std::string& path, const Workspace& workspace, Budget& budget, bool with_symbols = true);

}  // namespace lockstep::editing
