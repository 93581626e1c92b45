#pragma once

#include "base/budget.hpp"
#include "equivalence/graphs.hpp"
#include "equivalence/relation.hpp"

namespace lockstep::equivalence {

/// A state for each class of one of the four bisimulations. Divergence shows as a loop with `divergence_label`.
/// Under `weak`, the edges are all the weak steps.
Rooted quotient(Rooted system, Relation bisimulation, Budget& budget);

/// The same as an ordinary system: with `tau` loops for divergence, and no weak step that others imply.
Rooted minimised(Rooted system, Relation bisimulation, Budget& budget);

}  // namespace lockstep::equivalence
