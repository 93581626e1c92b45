#include "notations/machine/lower/firing.hpp"

#include <algorithm>
#include <ranges>

#include "data/terms.hpp"
#include "notations/machine/lower/actor.hpp"
#include "notations/machine/lower/term_values.hpp"

namespace lockstep::machine::lowering {
namespace {

using data::any_of;
using data::both;
using data::either;
using data::negated;
using Op = Term::Op;

class Firing {
  public:
    Firing(Snapshot& snapshot, const std::vector<Offer>& offers, const std::map<std::size_t, Expr>& fires)
        : snapshot_(snapshot),
          context_(snapshot.context),
          chart_(context_.chart),
          coder_(snapshot.coder),
          actor_(snapshot) {
        for (const auto& [number, does] : fires) {
            add(offers[number], does);
        }
    }

    void write() {
        const Movement movement(snapshot_, fires_);
        for (const auto& [state, does] : movement.exits | std::views::reverse) {
            actor_.run(chart_.states[state].exit, state, does);
            actor_.set_active(state, both(actor_.is_active(state), negated(does)));
        }
        run_bodies();
        for (const auto& [id, does] : movement.entries) {
            const State& state = chart_.states[id];
            actor_.set_active(id, either(does, actor_.is_active(id)));
            meet(context_.marks.entered(id), does);
            actor_.run(state.entry, id, does);
            actor_.run(state.initial_actions, id, flag_of(movement.defaults, id));
            for (const StateId history : state.histories) {
                actor_.run(chart_.states[history].initial_actions, id, both(does, flag_of(movement.defaults, history)));
            }
        }
        movement.assign();
        store(movement);
    }

  private:
    /// A wanted mark that the beginning meets needs no code.
    void meet(std::size_t mark, const Expr& condition) {
        if (context_.model.marks[mark].is_wanted) {
            coder_.add_if(condition, kernel::Meet{mark});
        }
    }

    void add(const Offer& offer, const Expr& does) {
        const TransitionId id = offer.transition;
        const Transition& transition = chart_.transitions[id];
        meet(context_.marks.fired(id), does);
        if (offer.tie) {
            coder_.add_if(both(does, offer.tie->holds), kernel::Meet{context_.marks.rivalry(id, offer.tie->first)});
        }
        coder_.add_if(both(does, offer.fault),
                      kernel::Fail{transition.location, "the guard or the data have no value"});
        fires_[id] = coder_.hold(either(flag_of(fires_, id), does));
        Offer& merged = merged_.try_emplace(id, offer).first->second;
        for (const auto& [local, cells] : offer.locals) {
            std::ranges::transform(
                cells, merged.locals[local], merged.locals[local].begin(),
                [&](const Expr& cell, const Expr& other) { return coder_.hold(data::choice(does, cell, other)); });
        }
    }

    void run_bodies() {
        std::map<std::pair<StateId, TransitionId>, Expr> order;
        for (const auto& [id, offer] : merged_) {
            if (offer.picked_by.empty()) {
                order[{chart_.transitions[id].source, id}] = fires_.at(id);
            }
            for (const auto& [thread, is_first] : offer.picked_by) {
                order[{thread, id}] = both(fires_.at(id), is_first);
            }
        }
        for (const auto& [place, does] : order) {
            const Transition& transition = chart_.transitions[place.second];
            const std::span<const Action> actions = transition.actions;
            const std::size_t send =
                transition.meeting ? transition.meeting->send.value_or(actions.size()) : actions.size();
            for (const auto part : {actions.first(send), actions.subspan(std::min(send + 1, actions.size()))}) {
                actor_.run(part, transition.source, does, merged_.at(place.second).locals);
            }
        }
    }

    /// `pos` or `neg`.
    Events triggers(std::size_t process, Op which) const {
        Events all;
        for (const auto& [id, offer] : merged_) {
            if (chart_.transitions[id].process != process) {
                continue;
            }
            for (Item item : which == Op::pos ? offer.pos.items : std::vector<Item>()) {
                item.present = both(fires_.at(id), std::move(item.present));
                all.items.push_back(std::move(item));
            }
            for (const EventId event :
                 which == Op::neg ? chart_.transitions[id].trigger.none : std::vector<EventId>()) {
                all.items.push_back(context_.code.item(fires_.at(id), event));
            }
        }
        return snapshot_.within.as_set(all);
    }

    ProcessEvents next_events(std::size_t process, const Expr& has_fired) {
        const Semantics& semantics = context_.semantics;
        const EventAlgebra& algebra = snapshot_.within;
        const ProcessEvents& now = snapshot_.elements.processes[process];
        TermValues values(chart_, context_.code, algebra, {[&](Op op) {
                              if (op == Op::gen || op == Op::raised || op == Op::sent) {
                                  return heard_by(chart_.processes[process], actor_.generated(op));
                              }
                              return op == Op::pos || op == Op::neg ? triggers(process, op)
                                     : op == Op::sensed             ? snapshot_.sensed(process)
                                                                    : shelved(now, op);
                          }});
        ProcessEvents next;
        for (const auto& [shelf, element] :
             {std::pair{ie, &semantics.ie}, {iea, &semantics.iea}, {ia, &semantics.ia}}) {
            if (context_.storage.processes[process][shelf].exists) {
                next[shelf] = as_element(values.events(element->next), *element, algebra);
            }
        }
        if (!now[deferred].items.empty()) {
            Events& queue = next[semantics.ia.is_queue() ? ia : ie];
            queue = EventAlgebra::append(algebra.choice(has_fired, now[deferred], {}), queue);
            next[deferred] = algebra.choice(has_fired, {}, now[deferred]);
        }
        return next;
    }

    void store(const Movement& movement) {
        const Semantics& semantics = context_.semantics;
        Elements next = snapshot_.elements;
        std::vector<std::vector<Expr>> in_process(next.processes.size());
        std::map<StateId, std::vector<Expr>> in_machine;
        for (const auto& [id, does] : fires_) {
            in_process[chart_.transitions[id].process].push_back(does);
            StateId machine = chart_.transitions[id].scope;
            while (machine != 0 && is_exclusive(chart_.states[chart_.states[machine].parent].kind)) {
                machine = chart_.states[machine].parent;
            }
            in_machine[machine].push_back(does);
            give_turns(chart_.transitions[id].scope, does, next.turns);
        }
        for (std::size_t process = 0; process < in_process.size(); ++process) {
            next.processes[process] = next_events(process, any_of(std::move(in_process[process])));
        }
        TermValues outputs(chart_, context_.code, snapshot_.within,
                           {[&](Op op) { return op == Op::o ? snapshot_.elements.outputs : actor_.generated(op); }});
        next.outputs = as_outputs(outputs.events(semantics.o.next), context_, snapshot_.within);
        if (semantics.renews_old) {
            next.ava = [&](std::size_t cell) { return snapshot_.value(cell, data::Moment::now); };
        }

        Flags moved;
        std::ranges::for_each(in_machine,
                              [&](auto& entry) { moved[entry.first] = coder_.hold(any_of(std::move(entry.second))); });
        const auto has_state = [&](Op op, StateId state) {
            if (op == Op::moved) {
                return has_moved(moved, state);
            }
            if (op == Op::cs || op == Op::csa) {
                return op == Op::csa ? snapshot_.elements.csa(state) : snapshot_.is_active(state);
            }
            return flag_of(op == Op::entered ? movement.entries : movement.exits, state);
        };
        TermValues states(chart_, context_.code, snapshot_.within, {.has_state = has_state});
        TermValues once_entered(chart_, context_.code, snapshot_.within, {.has_state = [&](Op op, StateId state) {
                                    return op == Op::cs ? flag_of(movement.entries, state)
                                                        : states.has_state(semantics.csa.next, state);
                                }});
        next.csa = [&](StateId state) {
            return snapshot_.phase == Snapshot::Phase::beginning ? once_entered.has_state(semantics.csa.reset, state)
                                                                 : states.has_state(semantics.csa.next, state);
        };
        snapshot_.store(std::move(next), true, semantics.macro != Semantics::Macro::stable);
    }

    Expr has_moved(const Flags& machines, StateId state) const {
        std::vector<Expr> around{flag_of(machines, 0)};
        for (StateId outer = state; outer != 0; outer = chart_.states[outer].parent) {
            around.push_back(flag_of(machines, outer));
        }
        return is_history(chart_.states[state].kind) ? data::truth(false) : any_of(std::move(around));
    }

    void give_turns(StateId scope, const Expr& does, std::map<StateId, Expr>& turns) {
        for (StateId operand = scope; operand != 0 && !turns.empty(); operand = chart_.states[operand].parent) {
            if (const auto turn = turns.find(chart_.states[operand].parent); turn != turns.end()) {
                const std::vector<StateId>& all = chart_.states[turn->first].children;
                turn->second = coder_.hold(data::choice(
                    does, data::number(std::ranges::lower_bound(all, operand) - all.begin() + 1), turn->second));
            }
        }
    }

    Snapshot& snapshot_;
    Context& context_;
    const Chart& chart_;
    Coder& coder_;
    Actor actor_;
    Flags fires_;                           // for each transition
    std::map<TransitionId, Offer> merged_;  // with the data of the offer that fires
};

std::vector<Shelf> dropping_queues(const Semantics& semantics) {
    std::vector<Shelf> queues;
    for (const auto& [shelf, element] : {std::pair{ie, &semantics.ie}, {ia, &semantics.ia}}) {
        if (semantics.drops_unheard && element->is_queue()) {
            queues.push_back(shelf);
        }
    }
    return queues;
}

Expr has_queued_event(const Elements& elements, const Semantics& semantics) {
    std::vector<Expr> all;
    for (const ProcessEvents& events : elements.processes) {
        for (const Shelf shelf : dropping_queues(semantics)) {
            all.push_back(negated(EventAlgebra::is_subset(events[shelf], {})));
        }
    }
    return any_of(std::move(all));
}

}  // namespace

void write_firing(Snapshot& snapshot, const std::vector<Offer>& offers, const std::map<std::size_t, Expr>& fires) {
    Firing(snapshot, offers, fires).write();
}

Expr has_event_to_drop(Snapshot& snapshot) { return has_queued_event(snapshot.elements, snapshot.context.semantics); }

void write_drop(Snapshot& snapshot) {
    const Context& context = snapshot.context;
    const EventAlgebra& algebra = snapshot.within;
    Elements next = snapshot.elements;
    for (std::size_t process = 0; process < next.processes.size(); ++process) {
        ProcessEvents& events = next.processes[process];
        Events deferring;
        const StateId root = context.chart.processes[process].root;
        for (StateId state = root;
             context.storage.processes[process][deferred].exists && state < context.chart.states[root].end; ++state) {
            for (const EventId event : context.chart.states[state].deferred) {
                deferring.items.push_back(context.code.item(snapshot.is_active(state), event));
            }
        }
        Expr is_first = data::truth(true);
        for (const Shelf shelf : dropping_queues(context.semantics)) {
            const Events queue = algebra.pack(events[shelf]);
            const Events head = algebra.choice(is_first, algebra.pack(queue, 1), {});
            events[deferred] = EventAlgebra::append(events[deferred], algebra.filter(head, deferring, true));
            events[shelf] = algebra.choice(is_first, algebra.tail(queue), queue);
            is_first = both(is_first, EventAlgebra::is_subset(queue, {}));
        }
    }
    const bool may_go_on = context.semantics.macro == Semantics::Macro::stable;
    snapshot.coder.branch(
        may_go_on ? has_queued_event(next, context.semantics) : data::truth(false),
        [&] { snapshot.store(next, false, false); }, [&] { snapshot.store(next, false, true); });
}

}  // namespace lockstep::machine::lowering
