#pragma once

#include <string_view>
#include <vector>

#include "data/type.hpp"
#include "notations/pedal/syntax.hpp"

namespace lockstep::pedal {

constexpr std::string_view output_action = "output";

/// NONE, FR, LT, BI
const data::TypePtr& plane_type();

/// Standby, Fluo, SingleShot, Series
const data::TypePtr& xray_type();

/// The Boolean variables, the plane variables, `OutputType` and `OutputPlane`, in that order.
std::vector<data::Variable> variables_of(const Syntax& syntax);

}  // namespace lockstep::pedal
