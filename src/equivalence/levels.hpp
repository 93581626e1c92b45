#pragma once

#include <cstdint>
#include <optional>

#include "base/budget.hpp"
#include "equivalence/distinction.hpp"
#include "equivalence/graphs.hpp"
#include "equivalence/relation.hpp"

namespace lockstep::equivalence {

/// A formula that holds in the first root of a `quotient` and fails in the second, which differs from it.
///
/// The partition is refined again, a level at a time, until the roots part. The formula for two blocks then says which
/// step parted them, in terms of blocks of the level before, as in the methods of Cleaveland and Korver. So it has the
/// least possible depth. Nothing if that takes more than `most_levels` or `most_work`.
std::optional<Distinction> distinguish(const Rooted& quotient, Relation bisimulation, std::size_t most_levels,
                                       std::uint64_t most_work, Budget& budget);

}  // namespace lockstep::equivalence
