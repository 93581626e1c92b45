#pragma once

#include <memory>
#include <string>
#include <vector>

#include "editing/analysis.hpp"

namespace lockstep::editing {

/// The `.lang` file whose `files` has the ending of this model: in its folder, or else in the workspace. Empty if there
/// is none, or if the notation is built in.
std::string language_for(const std::string& model, const Workspace& workspace);

/// The model of properties or intentions, the rules of contracts, the metamodel of an XMI file, or the language of a
/// user's model. Empty if there is none, or if the file stands alone.
///
/// It is the one in the same folder that has the same stem, or else whose name the file mentions, or else that has the
/// most of the file's names. A library's importer is also sought one folder up.
std::string companion_of(const std::string& path, const Workspace& workspace);

/// The first `.machine` file in the folder that imports this one, if any.
std::string importer_of(const std::string& path);

/// The ordinary files in the folder of this one, sorted, without itself.
std::vector<std::string> neighbours_of(const std::string& path);

/// Null if the file cannot be read or has more than 4 MiB.
std::shared_ptr<const Source> modest_source(const std::string& path);

}  // namespace lockstep::editing
