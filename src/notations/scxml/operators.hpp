#pragma once

#include <span>
#include <string>

#include "base/source.hpp"
#include "notations/scxml/value.hpp"

// The operators of ECMAScript. Each gives exactly what the language gives, or else an unknown. An integer that is too
// large to be exact is an error step at `location`.

namespace lockstep::scxml {

Value unary(const std::string& op, const Value& operand);

/// `&&` and `||` throw only where they would compute an operand that does.
Value binary(const std::string& op, const Value& left, const Value& right, const Location& location);

Value conditional(const Value& condition, const Value& then, const Value& otherwise);

/// `Math.floor(left / right)`, and the same for `ceil` and `trunc`.
Value rounded_quotient(const std::string& rounding, const Value& left, const Value& right);

/// A function of `Math`.
Value math(const std::string& function, std::span<const Value> arguments);

}  // namespace lockstep::scxml
