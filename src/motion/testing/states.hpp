#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "motion/testing/finder.hpp"

namespace lockstep::motion {

/// An activation state after some step, and the last step of a way to it.
struct Reached {
    State state;
    Finder::Found step;
    std::optional<std::size_t> from;  // an earlier one, or none for the start
};

/// All reachable states of the group that the finder is focused on, or nothing if there are more than `most`. Throws
/// `Undecided`.
std::optional<std::vector<Reached>> reachable_states(const Group& group, Finder& finder, Solver& solver,
                                                     std::size_t most);

}  // namespace lockstep::motion
