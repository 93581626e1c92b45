#pragma once

#include <cstdint>
#include <span>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "logic/findings.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// Whether a verdict must hold however the unknowns turn out, or each guess counts as a choice of the model.
enum class Guesses : std::uint8_t { doubted, as_choices };

/// Decides all properties in one search of `system`, which ends as soon as they are decided. Each trace is replayed
/// on `semantics`, which must be the same behaviour; if it does not show there what it should, this throws.
Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics, Guesses guesses = Guesses::doubted);

}  // namespace lockstep::logic
