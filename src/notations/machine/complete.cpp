#include "notations/machine/complete.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::machine {
namespace {

std::vector<EventId> events_of(const Trigger& trigger) {
    std::vector<EventId> all = trigger.any;
    all.insert(all.end(), trigger.none.begin(), trigger.none.end());
    std::ranges::transform(trigger.all, std::back_inserter(all), &Trigger::Pattern::event);
    return all;
}

bool generates(const Action& action) { return action.kind == Action::Kind::send || action.kind == Action::Kind::raise; }

class Completer {
  public:
    Completer(Chart& chart, Diagnostics& diagnostics)
        : chart_(chart), states_(chart.states), diagnostics_(diagnostics) {}

    void run() {
        for (StateId id = 0; id < states_.size(); ++id) {
            complete_state(id);
        }
        for (TransitionId id = 0; id < chart_.transitions.size(); ++id) {
            checkpoint();
            Transition& transition = chart_.transitions[id];
            require_compatible(transition.targets, transition.location);
            transition.scope = scope_of(transition);
            states_[transition.scope].own.push_back(id);
            chart_.has_unknowns = chart_.has_unknowns || transition.guard.surely;
        }
        diagnostics_.throw_if_errors();
        join_operands();
        add_processes(0);
        for (const Timer& timer : chart_.timers) {
            chart_.tick = std::gcd(chart_.tick, timer.delay);
        }
        chart_.tick = std::max<std::uint64_t>(chart_.tick, 1);
        diagnostics_.throw_if_errors();
    }

  private:
    void complete_state(StateId id) {
        State& state = states_[id];
        state.kind = state.kind == Kind::parallel ? chart_.semantics.regions : state.kind;
        const StateId home = is_history(state.kind) ? state.parent : id;
        const std::vector<StateId>& children = states_[home].children;
        if (state.kind >= Kind::shallow_history && children.size() < (state.kind == Kind::choice ? 2 : 1)) {
            throw InputError(state.location,
                             fmt::format("{} needs {}", id == 0 ? "a machine" : in_quotes(states_[home].name),
                                         state.kind == Kind::choice ? "two states to choose from" : "a state in it"),
                             "as in 'state Idle'");
        }
        if (state.initial.empty() && (is_history(state.kind) || is_exclusive(state.kind))) {
            state.initial = is_exclusive(states_[home].kind) ? std::vector{children.front()} : children;
            if (home != id && is_exclusive(states_[home].kind) &&
                !is_history(states_[states_[home].initial.front()].kind)) {
                state.initial = states_[home].initial;
            }
            return add_handovers(id);
        }
        for (const StateId target : state.initial) {
            const bool is_other_history =
                home != id && is_history(states_[target].kind) && states_[target].parent == home;
            if (target == home || !chart_.contains(home, target) || is_other_history) {
                diagnostics_.error(
                    state.location,
                    fmt::format("{} cannot start in {}", in_quotes(state.name), in_quotes(states_[target].name)),
                    "name a state in " + in_quotes(states_[home].name));
            }
        }
        require_compatible(state.initial, state.location);
        add_handovers(id);
    }

    void add_handovers(StateId id) {
        const std::vector<StateId>& children = states_[id].children;
        for (std::size_t i = 1; states_[id].kind == Kind::sequence && i < children.size(); ++i) {
            chart_.transitions.push_back({.location = states_[children[i]].location,
                                          .source = children[i - 1],
                                          .targets = {children[i]},
                                          .guard = {chart_.finished(children[i - 1])}});
        }
    }

    void require_compatible(const std::vector<StateId>& targets, const Location& location) {
        const auto home = [&](StateId id) { return is_history(states_[id].kind) ? states_[id].parent : id; };
        for (std::size_t i = 0; i < targets.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                checkpoint();
                const StateId a = home(targets[i]);
                const StateId b = home(targets[j]);
                const StateId shared = chart_.common_ancestor(a, b);
                if (shared == a || shared == b || !is_concurrent(states_[shared].kind)) {
                    diagnostics_.error(
                        location,
                        fmt::format("{} and {} cannot be entered together", in_quotes(states_[targets[j]].name),
                                    in_quotes(states_[targets[i]].name)),
                        "several targets must lie in different regions of a parallel state");
                }
            }
        }
    }

    StateId scope_of(const Transition& transition) const {
        const auto holds_targets = [&](StateId id) {
            return is_exclusive(states_[id].kind) && std::ranges::all_of(transition.targets, [&](StateId target) {
                       return target != id && chart_.contains(id, target);
                   });
        };
        if (transition.targets.empty() || (transition.is_local && holds_targets(transition.source))) {
            return transition.source;
        }
        StateId scope = states_[transition.source].parent;
        while (!holds_targets(scope)) {
            scope = states_[scope].parent;
        }
        return scope;
    }

    /// The nearest rendezvous on the event that has `inner` in an operand.
    std::optional<StateId> rendezvous_around(StateId inner, EventId event) const {
        while (inner != 0) {
            inner = states_[inner].parent;
            if (states_[inner].kind == Kind::rendezvous && states_[inner].events.contains(event)) {
                return inner;
            }
        }
        return std::nullopt;
    }

    void join_operands() {
        for (const State& state : states_) {
            if (state.kind == Kind::rendezvous) {
                met_.insert(state.events.begin(), state.events.end());
            }
        }
        for (Transition& transition : chart_.transitions) {
            find_meeting(transition);
            add_to_syncs(transition);
        }
        for_each_action(chart_, [&](const Action& action) {
            chart_.has_unknowns = chart_.has_unknowns || action.condition.surely;
            if (generates(action) && met_.contains(action.subject) && !offers_.contains(&action)) {
                diagnostics_.error(
                    action.location,
                    in_quotes(chart_.spell(action.subject)) + " cannot be sent here, since it is for a rendezvous",
                    "send it from a transition within an operand, outside any 'if', and with constant indices");
            }
        });
        for (State& state : states_) {
            if (state.kind == Kind::sync && state.events.empty()) {
                std::erase_if(state.partners, [](const auto& entry) { return entry.second.size() < 2; });
            }
            for (const EventId event : state.events) {
                if (state.kind == Kind::sync) {
                    state.partners[event] = state.children;
                }
                if (state.kind == Kind::rendezvous && chart_.events[event].role != Event::Role::internal) {
                    diagnostics_.error(state.location,
                                       in_quotes(chart_.spell(event)) + " is not internal, and a rendezvous needs that",
                                       "declare it with 'internal', or use 'sync' for an input");
                }
            }
        }
        std::ranges::for_each(chart_.transitions,
                              [&](const Transition& transition) { require_plain_sync(transition); });
    }

    void find_meeting(Transition& transition) {
        const auto meet = [&](EventId event, std::optional<std::size_t> send) {
            const std::optional<StateId> state = rendezvous_around(transition.scope, event);
            if (transition.meeting) {
                diagnostics_.error(transition.location, "this transition takes part in two rendezvous",
                                   "put a state between the two");
            } else if (state) {
                transition.meeting = {*state, event, send};
            }
            return state.has_value();
        };
        const std::vector<EventId> events = events_of(transition.trigger);
        for (const EventId event : events) {
            if (met_.contains(event) && (events.size() > 1 || transition.trigger.all.empty() || !meet(event, {}))) {
                diagnostics_.error(
                    transition.location,
                    in_quotes(chart_.spell(event)) + " cannot be a trigger here, since it is for a rendezvous",
                    "it must be the one trigger of a transition that stays within an operand");
            }
        }
        for (std::size_t i = 0; i < transition.actions.size(); ++i) {
            const Action& action = transition.actions[i];
            if (generates(action) && met_.contains(action.subject) && meet(action.subject, i)) {
                offers_.insert(&action);
            }
        }
    }

    void add_to_syncs(const Transition& transition) {
        for (StateId inner = transition.scope; inner != 0; inner = states_[inner].parent) {
            State& outer = states_[states_[inner].parent];
            if (outer.kind != Kind::sync || !outer.events.empty()) {
                continue;
            }
            for (const EventId event : events_of(transition.trigger)) {
                if (chart_.events[event].role == Event::Role::input &&
                    std::ranges::count(transition.trigger.none, event) == 0) {
                    std::vector<StateId>& partners = outer.partners[event];
                    if (const auto place = std::ranges::lower_bound(partners, inner);
                        place == partners.end() || *place != inner) {
                        partners.insert(place, inner);
                    }
                }
            }
        }
    }

    void require_plain_sync(const Transition& transition) {
        for (StateId inner = transition.scope; inner != 0; inner = states_[inner].parent) {
            for (const EventId event : events_of(transition.trigger)) {
                const bool is_shared = states_[states_[inner].parent].partners.contains(event);
                if (is_shared && (met_.contains(event) || !transition.trigger.any.empty())) {
                    diagnostics_.error(
                        transition.location,
                        fmt::format("{} is synchronised, so it cannot be {}", in_quotes(chart_.spell(event)),
                                    met_.contains(event) ? "for a rendezvous too" : "one of several triggers"),
                        "write a transition for each event");
                }
            }
        }
    }

    void add_processes(StateId root) {
        const State& state = states_[root];
        const bool splits = is_concurrent(state.kind) || (is_exclusive(state.kind) && state.children.size() == 1);
        if (chart_.semantics.queues_per_process && splits && state.own.empty() && state.deferred.empty()) {
            std::ranges::for_each(state.children, [&](StateId child) { add_processes(child); });
            return;
        }
        Process& process = chart_.processes.emplace_back(Process{root});
        for (StateId id = root; id < state.end; ++id) {
            process.heard.insert(states_[id].deferred.begin(), states_[id].deferred.end());
            for (const TransitionId own : states_[id].own) {
                chart_.transitions[own].process = chart_.processes.size() - 1;
                std::ranges::copy(events_of(chart_.transitions[own].trigger),
                                  std::inserter(process.heard, process.heard.end()));
            }
        }
    }

    Chart& chart_;
    std::vector<State>& states_;
    Diagnostics& diagnostics_;
    std::set<EventId> met_;  // the events of all rendezvous
    std::set<const Action*> offers_;
};

}  // namespace

void complete(Chart& chart, Diagnostics& diagnostics) { Completer(chart, diagnostics).run(); }

}  // namespace lockstep::machine
