#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/expr.hpp"
#include "data/scope.hpp"
#include "logic/property.hpp"
#include "notations/machine/semantics.hpp"

// A state machine with its components expanded and its expressions checked, as `.machine` and `.scxml` are both read.

namespace lockstep::machine {

using StateId = std::size_t;
using EventId = std::size_t;
using TransitionId = std::size_t;

/// The members of a family have one name, and stand in a row with the last index counting fastest.
struct Event {
    enum class Role : std::uint8_t { input, internal, output };

    std::string name;
    Location location;
    Role role = Role::internal;
    std::vector<data::Expr> indices;  // constants that have the types of the family's indices
    std::vector<data::TypePtr> data;

    /// For the input that sets an environment variable to its one datum: the first cell.
    std::optional<std::size_t> sets;
};

struct Timer {
    EventId event = 0;  // not an output, and without data
    std::uint64_t delay = 0;
    std::size_t instances = 1;  // how often it can be running at once
    Location location;
};

struct Condition {
    data::Expr holds = data::truth(true);

    /// If it depends on something unknown, `holds` says that it may hold, and this that it does.
    std::optional<data::Expr> surely;
};

struct Action {
    enum class Kind : std::uint8_t { assign, send, raise, conditional, start_timer, stop_timer };

    Kind kind = Kind::assign;
    Location location;
    data::Expr place;                // a variable, or a field of a record or an element of an array in one
    std::vector<data::Expr> values;  // the one assigned, or an event's data; checked against their types
    std::size_t subject = 0;         // the event or the timer
    Condition condition;
    std::vector<Action> then_actions;
    std::vector<Action> else_actions;
};

struct State {
    std::string name;  // tells it from all other states
    Location location;
    Kind kind = Kind::basic;
    StateId parent = 0;

    /// What is entered by default: descendants of an exclusive state, or of a history state's parent. If it is empty,
    /// `complete` puts the first child there.
    std::vector<StateId> initial;
    std::vector<Action> initial_actions;
    std::vector<Action> entry;
    std::vector<Action> exit;
    std::set<EventId> deferred;
    std::set<EventId> events;  // of a `sync`, where none stands for those that operands share, or of a `rendezvous`

    // Set by `Chart::link`
    std::vector<StateId> children;  // without history states
    std::vector<StateId> histories;
    StateId end = 0;  // its descendants are the states after it and before this one
    std::size_t rank = 0;

    // Set by `complete`
    std::map<EventId, std::vector<StateId>> partners;  // of a `sync`: the operands that take an event together
    std::vector<TransitionId> own;                     // the transitions whose scope it is
};

struct Trigger {
    struct Pattern {
        EventId event = 0;
        std::vector<data::Value> locals;  // the one that each datum is bound to
    };

    std::vector<Pattern> all;
    std::vector<EventId> none;
    std::vector<EventId> any;  // two or more, in place of the others

    bool is_empty() const { return all.empty() && any.empty(); }
    bool needs(EventId event) const;
};

struct Transition {
    /// Its part in a rendezvous.
    struct Meeting {
        StateId state = 0;
        EventId event = 0;
        std::optional<std::size_t> send;  // which of the sender's actions

        bool receives() const { return !send; }
    };

    Location location;  // the same for the copies that replication makes
    StateId source = 0;
    std::vector<StateId> targets;
    bool is_local = false;  // it does not leave an exclusive source that has all its targets in it
    Trigger trigger;
    Condition guard;
    data::Value priority = 0;
    std::vector<Action> actions;

    // Set by `complete`
    StateId scope = 0;
    std::size_t process = 0;
    std::optional<Meeting> meeting;
};

/// A part of the machine with its own events.
struct Process {
    StateId root = 0;
    std::set<EventId> heard;
};

/// Its scope points at it, so it stays where it was made.
struct Chart {
    static constexpr std::size_t max_states = 100'000;
    static constexpr std::size_t max_transitions = 200'000;
    static constexpr std::size_t max_labels = 200'000;

    Chart();
    Chart(const Chart&) = delete;
    Chart& operator=(const Chart&) = delete;

    std::string name;
    Semantics semantics;

    /// A state comes before those in it, in the order of the text. State 0 is a compound around all, which no
    /// transition leaves or names.
    std::vector<State> states;
    std::vector<Transition> transitions;  // those of one source are in the order of the text
    std::vector<Event> events;
    std::vector<Timer> timers;

    std::vector<data::Variable> variables;  // expressions number their cells in a row
    data::Cells initial;

    /// What properties may name. A state is an `Op::active` there.
    data::Scope scope;
    std::vector<logic::Property> properties;  // unchecked

    // Set by `complete`
    std::vector<Process> processes;
    bool has_unknowns = false;
    std::uint64_t tick = 0;  // the greatest common divisor of the delays, and at least 1

    /// Fills in what follows from each state's kind and parent.
    void link();

    /// Whether `inner` is `outer` or lies in it.
    bool contains(StateId outer, StateId inner) const { return outer <= inner && inner < states[outer].end; }
    StateId common_ancestor(StateId a, StateId b) const;

    /// The child of `outer` that contains `inner`.
    StateId child_towards(StateId outer, StateId inner) const;

    /// The condition on active states for a state to have finished.
    data::Expr finished(StateId state) const;

    /// `press(2)` for a member of a family, followed by the data if there are any.
    std::string spell(EventId event, std::span<const data::Value> data = {}) const;
};

/// Calls `visit` on each action of a list, and of the lists within it.
template <class Visit>
void for_each_action(const std::vector<Action>& actions, const Visit& visit) {
    for (const Action& action : actions) {
        visit(action);
        for_each_action(action.then_actions, visit);
        for_each_action(action.else_actions, visit);
    }
}

/// The same for all actions of a chart.
template <class Visit>
void for_each_action(const Chart& chart, const Visit& visit) {
    for (const State& state : chart.states) {
        for (const std::vector<Action>* actions : {&state.initial_actions, &state.entry, &state.exit}) {
            for_each_action(*actions, visit);
        }
    }
    for (const Transition& transition : chart.transitions) {
        for_each_action(transition.actions, visit);
    }
}

}  // namespace lockstep::machine
