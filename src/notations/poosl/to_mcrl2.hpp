#pragma once

#include <memory>
#include <string>

#include "base/diagnostic.hpp"
#include "base/source.hpp"

namespace lockstep::poosl {

/// A POOSL model as an mCRL2 specification with the same steps, as long as the model makes no mistake at run time.
/// Throws `InputError` for what cannot be read or translated, and warns of each label that mCRL2 must spell otherwise.
std::string to_mcrl2(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::poosl
