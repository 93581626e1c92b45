#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "notations/machine/lower/events.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine::lowering {

/// The places of `IE`, `IEa`, `Ia` and the deferred events in the arrays of a process.
enum Shelf : std::uint8_t { ie, iea, ia, deferred, shelves };

/// The variables that keep a set or a queue between steps.
struct EventStore {
    std::string name;
    bool is_queue = false;
    bool outlasts_macro_step = false;
    bool is_empty_at_rest = true;
    Events events;  // whose parts are variables, or constants

    /// A queue of which no step leaves anything has no variables, and no bound either.
    bool exists = false;
};

/// The variables in which the kernel keeps a snapshot. Many turn out never to change, and are removed afterwards.
class Storage {
  public:
    struct History {
        Expr is_set;
        std::map<std::size_t, Expr> copies;  // of selectors
    };

    Storage(const Chart& chart, const Vocabulary& vocabulary, const EventCode& code, kernel::Model& model);

    std::vector<std::array<EventStore, shelves>> processes;
    EventStore outputs;
    EventStore collected;
    std::vector<Expr> csa;  // for each state, or for none
    std::vector<Expr> ava;  // for each cell, or for none
    std::map<StateId, History> histories;
    std::map<StateId, Expr> turns;          // 0, or an operand's place plus one
    std::vector<std::vector<Expr>> timers;  // for each run 0, or the ticks that remain plus one

  private:
    Expr add(std::string name, const data::TypePtr& type);
    EventStore element(const std::string& name, const Element& equations, Term::Op op, const std::set<EventId>& usual);
    void fill(EventStore& store, const std::set<EventId>& events);
    void add_history(StateId id);

    const Chart& chart_;
    const Vocabulary& vocabulary_;
    const EventCode& code_;
    kernel::Model& model_;
};

}  // namespace lockstep::machine::lowering
