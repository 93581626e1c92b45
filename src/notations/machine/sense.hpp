#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine {

/// Where the user set each parameter that is not the preset's.
using ParameterPlaces = std::map<std::string, Location, std::less<>>;

/// Throws `InputError` for parameter values that make no sense together.
void require_sense(const Semantics& semantics, const ParameterPlaces& places, Diagnostics& diagnostics);

/// Throws `InputError` if a complete chart uses something to which its semantics gives no meaning, and warns of what
/// the semantics leaves without effect.
void require_sense(const Chart& chart, Diagnostics& diagnostics);

}  // namespace lockstep::machine
