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

    std::vector<std::string> keywords;
};

/// Reads through any `FileOverlay`, and never lowers or explores. Bad input is in the result. Throws `Stopped`.
Analysis analyse(const std::string& path, const Workspace& workspace, Budget& budget);

}  // namespace lockstep::editing
