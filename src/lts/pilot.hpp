#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "lts/clock.hpp"
#include "lts/replay.hpp"

namespace lockstep::lts {

inline bool is_machine(const System& system) { return system.signature().traits.names != nullptr; }

/// Whether it is a machine's error state.
bool has_failed(const System& system, StateView state);

/// The last state of a run that is not the error state, whose values say nothing.
const State& last_sound(const Run& run, const System& system);

/// Takes the steps of a machine that a user does not write: outputs, micro-steps and the firing of timers.
class Pilot {
  public:
    enum class Phase : std::uint8_t {
        busy,  // within a macro-step, or with outputs pending
        due,   // a timer is, though an input can still come first
        resting,
    };

    Pilot(const System& system, Budget& budget);

    Phase phase(const State& state, std::span<const Move> moves) const;

    /// Whether it is an internal step that leaves the machine as it is.
    bool is_idle(const State& state, const Move& move) const;

    /// Extends the run along as many of the cues as it can, and returns for each of those how many steps come before
    /// it. Timers fire before the next input, and no macro-step starts by itself, unless only another run fits. Ticks
    /// in which no timer runs are left out.
    std::vector<std::size_t> follow(Run& run, std::span<const Cue> cues);

    /// Extends the run until the machine is resting. False if it cannot come to rest.
    bool settle(Run& run);

    /// Extends the run while the machine is in a phase up to `last` and has just one step of its own.
    void take_forced(Run& run, Phase last);

    /// Lets time pass until a timer is due. False if none is running.
    bool wait_for_timer(Run& run);

    /// The steps, counted from 1, at which `follow` and `settle` have chosen among several since the last call.
    std::vector<std::size_t> take_choices();

  private:
    class Search;

    bool is_own(const State& state, const Move& move) const;

    const System& system_;
    const Alphabet& labels_;
    Budget& budget_;
    Walker walker_;
    std::optional<Clock> clock_;
    std::vector<std::size_t> choices_;
    std::uint64_t ticks_waited_ = 0;
};

}  // namespace lockstep::lts
