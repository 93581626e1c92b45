#pragma once

#include <string>
#include <vector>

#include "editing/analysis.hpp"

namespace lockstep::editing {

struct Occurrences {
    /// The declaration and its uses, by file and place.
    std::vector<Location> places;

    /// Unless it is empty, why the symbol cannot be renamed, as a sentence without a full stop.
    std::string obstacle;
};

/// Of a declaration that the analysis of `path` has: in the files that it reads, and in their neighbours that read the
/// declaration's file. Throws `Stopped`.
Occurrences occurrences_of(const Location& declaration, const std::string& path, const Workspace& workspace,
                           Budget& budget);

/// The same, after a trial: with the new name no file may have an error, and each name must mean what it did.
Occurrences renaming(const Location& declaration, const std::string& new_name, const std::string& path,
                     const Workspace& workspace, Budget& budget);

}  // namespace lockstep::editing
