#pragma once

#include "logic/unknowns/doubts.hpp"

namespace lockstep::logic {

/// States that are looked for.
struct Sought {
    Flags surely;
    Flags perhaps;  // includes the others
};

Sought deadlocks(const Space& space, const Doubts& doubts);

/// `holds` is whether such a state is reached, if that is so whatever the unknowns are.
Decision decide_reaching(const Sought& sought, const Space& space, const Doubts& doubts);

}  // namespace lockstep::logic
