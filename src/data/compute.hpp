#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include "data/expr.hpp"

// The meaning of the whole data language. `flatten` is held to it.

namespace lockstep::data {

/// An expression has no value, as when an index is out of range.
class Fault : public std::runtime_error {
  public:
    Fault(Location where, const std::string& message) : std::runtime_error(message), location(std::move(where)) {}

    Location location;
};

/// What the leaves of an expression stand for.
struct Valuation {
    std::function<Value(std::size_t cell, Moment moment)> variable;
    std::function<bool(std::size_t state)> active;
    std::map<Value, Cells> locals;
};

/// The value of a checked expression. `and`, `or`, `implies` and `if` go from left to right and stop when they know.
/// Throws `Fault`.
Cells compute(const Expr& expr, const Valuation& valuation);

/// The first cell of a variable, or of a field or an element of one. Throws `Fault`.
std::size_t compute_place(const Expr& place, const Valuation& valuation);

}  // namespace lockstep::data
