#pragma once

#include <span>

#include "base/diagnostic.hpp"
#include "logic/property.hpp"
#include "notations/model.hpp"

namespace lockstep::notations {

/// Warns if `no deadlock` is among the properties and cannot fail, since a machine has an input that always changes
/// something: one that sets a variable, or is only collected.
void warn_of_idle_deadlock_check(const Model& model, std::span<const logic::Property> properties,
                                 Diagnostics& diagnostics);

}  // namespace lockstep::notations
