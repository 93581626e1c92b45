#pragma once

#include <functional>
#include <optional>

#include "notations/machine/interpreter/snapshot.hpp"

// The expressions in which parameters are written.

namespace lockstep::machine::direct {

Occurrence blank(const Chart& chart, EventId event);
bool has(const Events& events, EventId event);
Events joined(Events first, const Events& second);

/// Each event once, with the data that came last.
Events as_set(const Events& events);

/// What `send` and `raise` have made.
struct Generated {
    Events all;
    Events raised;
    Events sent;

    void add(const Action& action, const Occurrence& occurrence);
};

/// What the names in a term stand for, and so its value.
struct Terms {
    const Chart& chart;
    const Snapshot& snapshot;

    /// Whose events are meant. `O` and `CSa` belong to none: they hear everything, and read the first one's elements.
    std::optional<std::size_t> process;

    States src;
    States entered;
    States exited;
    States moved;
    Events input;
    Generated gen;
    Events pos;
    Events neg;
    TransitionId transition = 0;
    std::function<bool(Term::Op reading)> guard;

    States states(const Term& term) const;
    Events events(const Term& term) const;
    bool holds(const Term& term) const;
    data::Value number(const Term& term) const;

    /// Those that the process hears.
    Events heard(Events all) const;

    /// Adds a transition's trigger to `pos` and `neg`.
    void add_trigger(const Trigger& trigger);

    /// Sets each element of events, and `CSa`, by one of its two equations. The terms are over another snapshot.
    void store(Term Element::* equation, Snapshot& target) const;
};

}  // namespace lockstep::machine::direct
