#pragma once

#include <functional>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "logic/property.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

// Warnings about success that means nothing.

void warn_of_missing_actions(const Property& property, const lts::Signature& signature, Diagnostics& diagnostics);
void warn_of_idle_premise(const Location& premise, Diagnostics& diagnostics);

/// For a temporal property that holds: fairness that no path meets, premises that never hold, and deadlocks.
/// `may_end_early` if it asks for progress in a model that can deadlock. `holds` decides other properties of the model.
void warn_of_empty_success(const Property& property, bool may_end_early,
                           const std::function<bool(const Property&)>& holds, Diagnostics& diagnostics);
void warn_of_empty_success(const Property& property, const Decision& decision, const Space& space, Budget& budget,
                           Diagnostics& diagnostics);

}  // namespace lockstep::logic
