#pragma once

#include <memory>
#include <span>

#include "lts/system.hpp"

namespace lockstep::api {

/// The same system, which throws `Error` wherever it is seen to break the contract of `lts::System`. It passes on only
/// what is part of the API: bits, labels, variables, states and steps.
std::shared_ptr<const lts::System> checked(std::shared_ptr<const lts::System> system);

/// Throws `Error` unless they have distinct names and scalar types with values.
void require_sound(std::span<const data::Variable> variables);

/// Throws `Error` unless each variable has one value, of its type.
void require_fitting(std::span<const data::Value> values, std::span<const data::Variable> variables);

}  // namespace lockstep::api
