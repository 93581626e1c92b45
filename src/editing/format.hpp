#pragma once

#include <memory>
#include <string>

#include "base/source.hpp"
#include "editing/analysis.hpp"

namespace lockstep::editing {

/// The text in the standard layout, with the same tokens and comments. The source's name tells its notation. Throws
/// `InputError` if it has errors, or is in a notation that is not formatted.
std::string formatted(const std::shared_ptr<const Source>& source, const Workspace& workspace, Budget& budget);

}  // namespace lockstep::editing
