#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "equivalence/compare.hpp"
#include "equivalence/subsets.hpp"

namespace lockstep::equivalence {

/// A `TraceDifference` in joint labels.
struct Discrepancy {
    TraceDifference::Ending ending = TraceDifference::Ending::step;
    Side side = left;
    std::vector<LabelId> trace;
    std::vector<LabelId> offers;  // the labels refused, or those allowed
};

/// An initial state in a system.
struct Start {
    Unfolding& system;
    StateId state;
};

struct InclusionOutcome {
    bool finished = true;
    std::optional<Discrepancy> discrepancy;
};

/// Decides one of the relations on traces, failures or ioco, and finds a shortest discrepancy. It gives up once
/// `is_too_much(work)`, where work counts edges.
///
/// It searches pairs of a state and the set of states that the other side may be in, by the length of their trace.
/// A pair whose set includes that of an earlier pair for the same state can show nothing new, and is dropped. That is
/// the antichain method of Laveaux, Groote and Willemse; it does not hold for ioco, where a larger set has more inputs.
InclusionOutcome find_discrepancy(Start left_start, Start right_start, Relation relation, const JointLabels& labels,
                                  const std::function<bool(std::uint64_t)>& is_too_much, Budget& budget);

}  // namespace lockstep::equivalence
