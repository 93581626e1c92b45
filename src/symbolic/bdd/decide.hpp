#pragma once

#include "logic/mcf/syntax.hpp"
#include "logic/space.hpp"
#include "logic/temporal/formula.hpp"
#include "symbolic/bdd/space.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic::bdd {

struct Decision {
    Answer answer;

    /// Whether the formula asks for something to happen on every path, which a deadlock can make meaningless.
    bool asks_progress = false;
};

// On a complete space.

Decision decide_ltl(const logic::temporal::Claim& claim, Space& space, logic::Evidence evidence);
Decision decide_ctl(const logic::temporal::Claim& claim, Space& space, logic::Evidence evidence);
Decision decide_mcf(const logic::mcf::Node& formula, Space& space, logic::Evidence evidence);

}  // namespace lockstep::symbolic::bdd
