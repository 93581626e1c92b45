#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::pedal {

/// Parses, checks and lowers. Throws `InputError`; warnings go to `diagnostics`.
notations::Model load(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// Parses and checks, and gives the direct interpreter.
std::shared_ptr<const lts::System> load_semantics(const std::shared_ptr<const Source>& source,
                                                  Diagnostics& diagnostics);

}  // namespace lockstep::pedal
