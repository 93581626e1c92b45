#pragma once

#include <string>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::mcrl2 {

/// Reads an mCRL2 specification. Its one system is both the semantics and the one searched.
///
/// A system lists its labels beforehand. Where the declarations do not give a short list, the whole state space is
/// explored here to find them, which may throw `Stopped`. Otherwise states are made on demand, and a stepper throws
/// `InputError` when it meets undefined data.
notations::Model load(const std::string& path, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::mcrl2
