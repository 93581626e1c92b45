#include "notations/machine/interpreter/firing.hpp"

#include <ranges>
#include <set>

#include "notations/machine/interpreter/actions.hpp"

namespace lockstep::machine::direct {
namespace {

States listed(const std::set<StateId>& states) { return {states.begin(), states.end()}; }

class Firing {
  public:
    Firing(const Chart& chart, const Snapshot& before, const std::vector<Fired>& fired)
        : chart_(chart), states_(chart.states), before_(before), after_(before), fired_(fired) {}

    Snapshot run(Choices& choices) {
        std::ranges::for_each(fired_, [&](const Fired& one) { exit(chart_.transitions[one.id]); });
        std::ranges::for_each(exited_, [&](StateId state) { record(state); });
        if (fired_.empty()) {
            entered_.insert(0);
        }
        for (const Fired& one : fired_) {
            enter(chart_.transitions[one.id].targets, chart_.transitions[one.id].scope);
        }
        // What this adds comes later in the set, so the loop reaches it.
        for (const StateId state : entered_) {
            enter_defaults(state);
        }
        act(choices);
        apply_next();
        return std::move(after_);
    }

  private:
    States active_below(StateId state) const {
        return {std::ranges::upper_bound(before_.cs, state), std::ranges::lower_bound(before_.cs, states_[state].end)};
    }

    // 1. Exits

    void exit(const Transition& transition) {
        if (!transition.targets.empty()) {
            std::ranges::copy(active_below(transition.scope), std::inserter(exited_, exited_.end()));
        }
        for (StateId operand = transition.scope; operand != 0; operand = states_[operand].parent) {
            if (const StateId parent = states_[operand].parent; states_[parent].kind == Kind::choice) {
                std::ranges::copy_if(active_below(parent), std::inserter(exited_, exited_.end()),
                                     [&](StateId state) { return !chart_.contains(operand, state); });
            }
        }
    }

    void record(StateId parent) {
        if (chart_.semantics.next_cs != Semantics::NextStates::resumed) {
            return;
        }
        for (const StateId history : states_[parent].histories) {
            States& record = after_.recorded[history] = active_below(parent);
            if (states_[history].kind == Kind::shallow_history) {
                std::erase_if(record, [&](StateId state) { return states_[state].parent != parent; });
            }
        }
    }

    // 2. Entries

    void enter(const std::vector<StateId>& targets, StateId scope) {
        for (const StateId target : targets) {
            checkpoint();
            if (!is_history(states_[target].kind)) {
                for (StateId state = target; state != scope; state = states_[state].parent) {
                    entered_.insert(state);
                }
            } else if (const auto record = after_.recorded.find(target); record != after_.recorded.end()) {
                enter(record->second, scope);
            } else {
                defaulted_.insert(target);
                enter(states_[target].initial, scope);
            }
        }
    }

    void enter_defaults(StateId id) {
        const State& state = states_[id];
        const auto next = entered_.upper_bound(id);
        const bool is_empty = next == entered_.end() || !chart_.contains(id, *next);
        if (is_concurrent(state.kind) || (state.kind == Kind::choice && is_empty)) {
            enter(state.children, id);
        } else if (is_exclusive(state.kind) && is_empty) {
            defaulted_.insert(id);
            enter(state.initial, id);
        }
    }

    // 3. Actions

    void act(Choices& choices) {
        const Semantics::Resolve resolve = chart_.semantics.resolve;
        const bool last_counts = fired_.empty() && resolve == Semantics::Resolve::any;
        Actions actions(chart_, before_, after_, last_counts ? Semantics::Resolve::last : resolve, choices);
        for (const StateId state : std::views::reverse(exited_)) {
            actions.run(states_[state].exit, state);
            actions.active.erase(state);
        }
        for (const Fired& one : fired_) {
            const Transition& transition = chart_.transitions[one.id];
            actions.run(transition.actions, transition.source, one.locals,
                        transition.meeting ? transition.meeting->send : std::nullopt);
        }
        for (const StateId state : entered_) {
            actions.active.insert(state);
            actions.run(states_[state].entry, state);
            const auto run_default = [&](StateId pseudo) {
                if (defaulted_.contains(pseudo)) {
                    actions.run(states_[pseudo].initial_actions, state);
                }
            };
            run_default(state);
            std::ranges::for_each(states_[state].histories, run_default);
        }
        after_.cs = listed(actions.active);
        after_.av = actions.values();
        gen_ = std::move(actions.gen);
    }

    // 4. The snapshot

    void apply_next() {
        const Semantics& semantics = chart_.semantics;
        if (semantics.renews_old && semantics.reset_ava != Semantics::OldValues::none) {
            after_.ava = before_.av;
        }
        Terms terms{.chart = chart_,
                    .snapshot = before_,
                    .src = sources(),
                    .entered = listed(entered_),
                    .exited = listed(exited_),
                    .moved = moved()};
        store_next(terms);
        for (terms.process = 0; terms.process < chart_.processes.size(); ++*terms.process) {
            store_next(terms);
        }
        for (const Fired& one : fired_) {
            const Transition& transition = chart_.transitions[one.id];
            Mailbox& mailbox = after_.processes[transition.process];
            Events& queue = semantics.ia.is_queue() ? mailbox.ia : mailbox.ie;
            queue = joined(std::exchange(mailbox.deferred, {}), queue);
            for (StateId operand = transition.scope; operand != 0; operand = states_[operand].parent) {
                if (states_[states_[operand].parent].kind == Kind::alternate) {
                    after_.turns[states_[operand].parent] = operand;
                }
            }
        }
        if (semantics.outputs_each_step) {
            after_.pending = std::exchange(after_.o, {});
        }
    }

    void store_next(Terms& terms) {
        checkpoint();
        terms.gen = {terms.heard(gen_.all), terms.heard(gen_.raised), terms.heard(gen_.sent)};
        terms.pos.clear();
        terms.neg.clear();
        for (const Fired& one : fired_) {
            const Transition& transition = chart_.transitions[one.id];
            if (!receives(transition) && transition.process == terms.process.value_or(transition.process)) {
                terms.add_trigger(transition.trigger);
            }
        }
        terms.store(&Element::next, after_);
    }

    States sources() const {
        std::set<StateId> all;
        std::ranges::for_each(fired_, [&](const Fired& one) { all.insert(chart_.transitions[one.id].source); });
        return listed(all);
    }

    States moved() const {
        std::set<StateId> all;
        for (const Fired& one : fired_) {
            StateId top = chart_.transitions[one.id].scope;
            while (top != 0 && is_exclusive(states_[states_[top].parent].kind)) {
                top = states_[top].parent;
            }
            for (StateId state = top; state < states_[top].end; ++state) {
                if (!is_history(states_[state].kind)) {
                    all.insert(all.end(), state);
                }
            }
        }
        return listed(all);
    }

    const Chart& chart_;
    const std::vector<State>& states_;
    const Snapshot& before_;
    Snapshot after_;
    const std::vector<Fired>& fired_;
    std::set<StateId> exited_;
    std::set<StateId> entered_;
    std::set<StateId> defaulted_;  // the exclusive states and history states whose `initial` was used
    Generated gen_;
};

}  // namespace

Snapshot fire(const Chart& chart, const Snapshot& before, const std::vector<Fired>& fired, Choices& choices) {
    return Firing(chart, before, fired).run(choices);
}

}  // namespace lockstep::machine::direct
