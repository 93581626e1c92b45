#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/mcrl2/program.hpp"

namespace lockstep::mcrl2 {

/// Resolves names and checks sorts. Throws `InputError`, with the first mistake of each declaration.
std::shared_ptr<const Program> check(Syntax syntax, Diagnostics& diagnostics);

}  // namespace lockstep::mcrl2
