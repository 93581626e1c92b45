#pragma once

#include <vector>

#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// True between macro-steps, and after an error. The signature must have the trait `stable`.
data::Expr at_rest(const lts::Signature& signature);

/// What every check of a machine includes: that no step has an error, and that every macro-step ends.
std::vector<Property> implicit_properties(const lts::Signature& signature);

}  // namespace lockstep::logic
