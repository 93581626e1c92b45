#pragma once

#include <optional>
#include <set>
#include <vector>

#include "notations/mcrl2/evaluator.hpp"

namespace lockstep::mcrl2 {

/// For an unbounded sum that receives its value, as `sum n: Nat . get(n) . P(n)` does: the values that the `offered`
/// actions hold where its first actions have the variable. No other value can take part in a communication.
/// Nothing if some step of the sum depends on the variable without showing it as an argument, or as a field of one.
std::optional<std::vector<Value>> receivable(const Node& sum, const std::set<Value>& offered,
                                             const Evaluator& evaluator);

}  // namespace lockstep::mcrl2
