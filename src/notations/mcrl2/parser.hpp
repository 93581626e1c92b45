#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/mcrl2/syntax.hpp"

namespace lockstep::mcrl2 {

/// The tree is of no use if there are errors. What lies outside the subset is an error that names the construct.
Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::mcrl2
