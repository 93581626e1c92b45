#pragma once

#include <cstddef>
#include <optional>

#include "base/budget.hpp"
#include "kernel/model.hpp"
#include "lts/replay.hpp"

namespace lockstep::testing {

/// What the engines say about one of a model's `kernel::Branches`.
struct BranchAnswer {
    std::optional<bool> is_reachable;  // nothing if they gave up
    lts::Trace trace;                  // a shortest one, which ends with the step that takes the branch
};

/// Gives the engines a short while. Throws `Stopped` at the user's limits.
BranchAnswer search_for_branch(const kernel::Model& model, std::size_t branch, Budget& budget);

}  // namespace lockstep::testing
