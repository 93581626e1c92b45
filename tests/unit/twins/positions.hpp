#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "space.hpp"
#include "temporal.hpp"

namespace lockstep::twin {

using Successors = std::vector<std::vector<std::size_t>>;

/// A state, and the label of the step that has just led to it.
struct Position {
    std::size_t state = 0;
    std::optional<std::size_t> label;

    auto operator<=>(const Position&) const = default;
};

/// Some paths through a space, all of which start at position 0.
struct Positions {
    const Space& space;
    std::vector<Position> all;
    Successors next;

    std::size_t size() const { return all.size(); }

    /// Where a formula without temporal operators holds.
    Set where(const Temporal& condition) const;
    Set busy() const;
};

Positions all_paths(const Space& space);

/// The paths that start with `run`.
Positions continuations(const Space& space, const lts::Run& run);

/// The one path that follows `run`, and then repeats its moves from `loop` on or stays in its deadlock. If it can do
/// neither, the last position has no successor.
Positions only_path(const Space& space, const lts::Run& run, std::optional<std::size_t> loop);

/// Applies `not`, `and`, `or`, `implies` or `<->`.
Set connect(Temporal::Op op, const std::vector<Set>& operands);

}  // namespace lockstep::twin
