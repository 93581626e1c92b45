#pragma once

#include <span>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "logic/findings.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// Decides all properties in one search of `system`, which ends as soon as they are decided. Each trace is replayed
/// on `semantics`, which must be the same behaviour; if it does not show there what it should, this throws.
Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::logic
