#pragma once

#include <cstddef>
#include <vector>

#include "symbolic/relation.hpp"

namespace lockstep::symbolic::bdd {

/// Variables of a relation whose bits are interleaved, since they are wide and calculated from each other.
using Bundle = std::vector<std::size_t>;

/// All variables, from the top of a diagram down: first those that much depends on, and then the others so that those
/// of one step, and of one assignment, are close together.
std::vector<Bundle> order_of(const Relation& relation);

}  // namespace lockstep::symbolic::bdd
