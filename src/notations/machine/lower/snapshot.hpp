#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "notations/machine/lower/coder.hpp"
#include "notations/machine/lower/context.hpp"

namespace lockstep::machine::lowering {

using ProcessEvents = std::array<Events, shelves>;

/// The parts of a snapshot that a step works out first and assigns last.
struct Elements {
    std::vector<ProcessEvents> processes;
    Events outputs;
    std::function<Expr(StateId)> csa;
    std::function<Expr(std::size_t cell)> ava;
    std::map<StateId, Expr> turns;
};

/// The snapshot from which a step advances, in terms of the state before it. What is known is a constant, and so each
/// input gets code only for the transitions that it can concern.
class Snapshot {
  public:
    enum class Phase : std::uint8_t { beginning, at_rest, running };

    Snapshot(Context& shared, Phase when);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    /// Applies the reset equations, in the phase `at_rest`.
    void reset(const Events& input);

    Expr is_active(StateId state);
    Expr value(std::size_t cell, data::Moment moment);
    const Events& sensed(std::size_t process);

    /// Assigns the environment variables.
    void take_environment();

    /// Sends the outputs if it is time, and assigns the elements. `has_fired` is false where the step only waits.
    void store(Elements next, bool has_fired, bool ends);

    Context& context;
    const Phase phase;
    Coder coder;
    const EventAlgebra before;  // with definitions
    const EventAlgebra within;  // with locals of the body
    Elements elements;

  private:
    using Changes = std::vector<std::pair<Expr, Expr>>;

    Expr stored_value(std::size_t cell);
    void send(const Events& outputs);
    void put(const EventStore& store, const Events& events, bool ends, Changes& changes);

    std::map<StateId, Expr> active_;
    std::map<std::size_t, Expr> values_;
    std::map<std::size_t, Expr> environment_;
    std::map<std::size_t, Events> sensed_;
};

/// The events of a process that a term names, where it names one of its elements.
const Events& shelved(const ProcessEvents& events, Term::Op op);

/// Those that a process hears.
Events heard_by(const Process& process, const Events& events);

/// As an element keeps them.
Events as_element(const Events& events, const Element& element, const EventAlgebra& algebra);

/// The same for `O`, which keeps only outputs.
Events as_outputs(const Events& events, const Context& context, const EventAlgebra& algebra);

}  // namespace lockstep::machine::lowering
