#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/machine/reader/syntax.hpp"

namespace lockstep::machine {

/// Parses a file and those that it imports. After errors the tree is not complete.
syntax::File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::machine
