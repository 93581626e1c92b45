#pragma once

#include <string>

#include "base/child.hpp"
#include "base/diagnostic.hpp"

namespace lockstep {

/// Creates the folder of a checkpoint, and keeps other runs out of it until the result is closed or the process ends.
/// Throws `InputError`.
Descriptor lock_checkpoint_folder(const std::string& folder);

/// For a run that was not asked to resume.
InputError checkpoint_exists(const std::string& folder);

/// The line that a resumed run starts with. `progress` is what the folder holds, as in "depth 4", or else empty.
std::string resuming_note(const std::string& folder, const std::string& progress);

}  // namespace lockstep
