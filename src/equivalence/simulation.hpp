#pragma once

#include <optional>

#include "base/budget.hpp"
#include "equivalence/distinction.hpp"
#include "equivalence/graphs.hpp"

namespace lockstep::equivalence {

/// Nothing if the second root simulates the first, and otherwise a formula that shows why not. It looks only at the
/// pairs of states that the roots lead to, and stops as soon as the roots are refuted.
std::optional<Distinction> refute_simulation(const Rooted& system, Budget& budget);

}  // namespace lockstep::equivalence
