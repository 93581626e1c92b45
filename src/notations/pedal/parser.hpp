#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/pedal/syntax.hpp"

namespace lockstep::pedal {

/// Always returns a tree; after an error it goes on at the next statement or section.
Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::pedal
