#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "data/declaration.hpp"
#include "data/expr.hpp"
#include "data/parser.hpp"
#include "logic/property.hpp"
#include "notations/machine/chart.hpp"

// A `.machine` file as it is written.

namespace lockstep::machine::syntax {

/// `door.open[i](x, y)`, in a trigger, an action or a list.
struct EventUse {
    Location location;
    data::Name name;
    std::vector<data::Expr> indices;
    std::optional<std::vector<data::Expr>> arguments;
    bool is_negated = false;
};

struct Statement {
    enum class Kind : std::uint8_t { assign, send, raise, conditional, loop };

    Kind kind = Kind::assign;
    Location location;
    data::Expr place;
    data::Expr value;  // the one assigned, or the condition
    EventUse event;
    data::Parameter counter;
    std::vector<Statement> body;
    std::vector<Statement> otherwise;
};

struct Delay {
    data::Expr count;
    data::Value unit = 1;  // in milliseconds
};

/// What a state does.
struct Behaviour {
    enum class Kind : std::uint8_t { transition, entry, exit, defer, loop };

    Kind kind = Kind::transition;
    Location location;
    std::vector<EventUse> events;  // the trigger, or those deferred
    bool takes_any = false;        // they are joined by `or`
    std::optional<Delay> delay;
    std::optional<data::Expr> guard;
    std::optional<data::Expr> priority;
    std::vector<data::Expr> targets;
    std::vector<Statement> actions;
    data::Parameter counter;
    std::vector<Behaviour> repeated;
};

struct Variable {
    data::Name name;
    data::Expr type;
    std::optional<data::Expr> value;
    bool is_environment = false;
};

struct Event {
    data::Name name;
    machine::Event::Role role = machine::Event::Role::internal;
    std::vector<data::Expr> indices;  // types
    std::vector<data::Expr> data;
};

struct State;
struct Component;

struct Body {
    std::vector<std::variant<data::Declaration, Variable, Event>> declarations;
    std::vector<Component> components;
    std::vector<State> states;
    std::vector<Behaviour> behaviours;
};

struct Component {
    data::Name name;
    std::vector<data::Parameter> parameters;
    Body body;
};

struct State {
    Kind kind = Kind::basic;  // stays `basic` for a `state`, whatever is in it
    Location keyword;
    data::Name name;  // its text is empty for an operator without one
    bool is_initial = false;
    std::vector<data::Parameter> indices;
    std::vector<EventUse> events;     // of a `sync` or a `rendezvous`
    std::vector<data::Expr> targets;  // the default of a history state
    std::optional<data::Name> component;
    std::vector<data::Expr> arguments;
    Body body;
};

/// With the declarations and components of its imports, each where it is first imported.
struct File {
    Location semantics;
    Body body;
    std::vector<logic::Property> properties;
};

}  // namespace lockstep::machine::syntax
