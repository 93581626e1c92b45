#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "lts/system.hpp"
#include "lts/trace.hpp"

namespace lockstep::lts {

/// A path from the initial state.
struct Run {
    State initial;
    std::vector<Move> moves;

    /// The state after the first `steps` moves.
    const State& after(std::size_t steps) const { return steps == 0 ? initial : moves[steps - 1].target; }
    const State& last() const { return after(moves.size()); }
};

Trace trace_of(const Run& run, const Alphabet& labels);

/// Whether the only way on is an output or an internal step, so that nobody has anything to choose.
bool is_forced(std::span<const Move> moves, const Alphabet& labels);

/// Extends the run while its next step is forced, and stops short of going round a cycle.
void take_forced_moves(Run& run, const System& system, Walker& walker, Budget& budget);

struct Replay {
    Run run;
    std::size_t followed = 0;  // how many of the labels the run covers
};

/// Follows the labels as far as the system allows, through all of its nondeterminism, filling in forced steps that
/// were left out. Of several runs it returns one whose last state is `preferred`, if there is one.
Replay replay(const System& system, std::span<const LabelId> labels, Budget& budget,
              const std::function<bool(const State&)>& preferred = {});

/// The same with nothing filled in, or nothing if no run has just these labels.
std::optional<Run> replay_exactly(const System& system, std::span<const LabelId> labels, Budget& budget,
                                  const std::function<bool(const State&)>& preferred);

}  // namespace lockstep::lts
