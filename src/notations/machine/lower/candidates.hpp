#pragma once

#include <map>
#include <optional>
#include <vector>

#include "notations/machine/lower/snapshot.hpp"

namespace lockstep::machine::lowering {

/// A transition that may be a candidate. A receiver of data has an offer for each sender.
struct Offer {
    TransitionId transition = 0;
    std::optional<TransitionId> sender;
    Expr is_candidate;
    Expr fault;                          // whether firing it is an error
    std::map<data::Value, Flat> locals;  // the data of its trigger
    Events pos;

    /// With `selection = document`: the states by which it may be picked, each with the condition that it is the first.
    /// Empty where its source can stand for them.
    std::vector<std::pair<StateId, Expr>> picked_by;

    /// The earlier transitions that could be taken in its place, for the warning about nondeterminism.
    struct Tie {
        TransitionId first = 0;
        Expr holds;  // whether one of them is a candidate
    };
    std::optional<Tie> tie;
};

struct Candidates {
    std::vector<Offer> offers;  // in the order of their scopes
    Expr guesses;               // whether an unknown guard is asked
};

Candidates find_candidates(Snapshot& snapshot);

}  // namespace lockstep::machine::lowering
