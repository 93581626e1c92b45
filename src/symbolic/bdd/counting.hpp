#pragma once

#include "base/count.hpp"
#include "symbolic/bdd/space.hpp"

namespace lockstep::symbolic::bdd {

// Of a complete space.

Count count_states(Space& space);

/// Each triple of a source, a label and a target counts once, whatever steps and inputs give it.
Count count_transitions(Space& space);

}  // namespace lockstep::symbolic::bdd
