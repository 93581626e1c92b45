#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "data/compute.hpp"
#include "notations/machine/chart.hpp"

// "The snapshot" of docs/semantics.md.

namespace lockstep::machine::direct {

/// A set, in document order.
using States = std::vector<StateId>;

inline bool has(const States& states, StateId state) { return std::ranges::binary_search(states, state); }

struct Occurrence {
    EventId event = 0;
    data::Cells data;

    auto operator<=>(const Occurrence&) const = default;
};

/// A queue, or a set in the order of declaration.
using Events = std::vector<Occurrence>;

/// What each process has of its own.
struct Mailbox {
    Events ie;
    Events iea;
    Events ia;
    Events deferred;

    auto operator<=>(const Mailbox&) const = default;
};

struct Snapshot {
    /// The error state is `failing` until it has sent `runtime_error`.
    enum class Health : std::uint8_t { sound, failing, failed };

    data::Cells av;
    data::Cells ava;  // empty if there is none, or it is forgotten
    States cs;
    States csa;
    std::vector<Mailbox> processes;
    Events o;

    std::map<StateId, States> recorded;              // by history states
    std::map<StateId, StateId> turns;                // in each `alternate`
    std::vector<std::vector<std::uint64_t>> timers;  // the ticks that remain of each run, oldest first
    Events collected;
    Events pending;
    bool stable = false;
    bool guessed = false;
    Health health = Health::sound;

    const data::Cells& old_values() const { return ava.empty() ? av : ava; }
    auto operator<=>(const Snapshot&) const = default;
};

/// An error of the machine that is not one of an expression.
class Error : public data::Fault {
  public:
    Error(Location where, const std::string& message, std::string advice)
        : Fault(std::move(where), message), hint(std::move(advice)) {}

    std::string hint;
};

}  // namespace lockstep::machine::direct
