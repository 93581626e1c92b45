#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "data/expr.hpp"
#include "lts/graph.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// A set of states or labels: one for a member, and zero for the others.
using Flags = std::vector<std::uint8_t>;

/// The part of a system's state space that is known. Of the states from `known` on nothing may be assumed, so
/// whatever is decided on a space holds for the whole system.
struct Space {
    const lts::System& system;
    const lts::Graph& graph;
    lts::StateId known;
    std::function<lts::StateView(lts::StateId)> state;

    /// Whether this is the last attempt, which justifies the greatest effort.
    bool final = true;

    /// The known states in which a Boolean expression is true.
    Flags satisfying(const data::Expr& condition) const;

    bool can_deadlock() const;
};

using Transition = std::pair<lts::StateId, lts::Edge>;

/// Steps from state 0. If it is endless, those from `loop` on repeat; there are none of those at a deadlock.
struct Path {
    std::vector<lts::Edge> steps;
    std::optional<std::size_t> loop;

    /// Spells the same endless path with the shortest loop, entered as early as possible.
    void tighten();

    std::vector<Transition> transitions(lts::StateId start) const;
};

struct Decision {
    std::optional<bool> holds;

    /// A counterexample or witness. If `branches` is set, the path alone does not decide the matter.
    std::optional<Path> path;
    std::optional<std::vector<Transition>> branches;

    /// Why it was not decided, other than that the space is incomplete.
    std::string reason;

    /// Whether the formula asks for something to happen on every path, which a deadlock can make meaningless.
    bool asks_progress = false;
};

enum class Evidence : std::uint8_t { none, wanted };

}  // namespace lockstep::logic
