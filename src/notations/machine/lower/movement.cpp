#include "notations/machine/lower/movement.hpp"

#include <algorithm>

#include "data/terms.hpp"

namespace lockstep::machine::lowering {
namespace {

using data::any_of;
using data::both;
using data::is_false;
using data::negated;

void replace_variables(Expr& expr, const std::map<std::size_t, Expr>& copies) {
    if (expr.op == data::Op::variable) {
        expr = copies.at(expr.value);
    }
    std::ranges::for_each(expr.operands, [&](Expr& operand) { replace_variables(operand, copies); });
}

}  // namespace

Expr flag_of(const Flags& flags, std::size_t key) {
    const auto found = flags.find(key);
    return found == flags.end() ? data::truth(false) : found->second;
}

Movement::Movement(Snapshot& snapshot, const Flags& fires)
    : snapshot_(snapshot), context_(snapshot.context), chart_(context_.chart), coder_(snapshot.coder) {
    find_exits(fires);
    record_history();
    if (snapshot.phase == Snapshot::Phase::beginning) {
        aimed_at_[0].push_back(data::truth(true));
    }
    for (const auto& [transition, does] : fires) {
        aim(chart_.transitions[transition].scope, chart_.transitions[transition].targets, does);
    }
    for (const auto& entry : aimed_at_) {  // entering a state adds only later ones
        if (!is_history(chart_.states[entry.first].kind)) {
            enter(entry.first);
        }
    }
}

/// The source and the states around it are known to be active. The others are exited if they are.
void Movement::find_exits(const Flags& fires) {
    struct Causes {
        std::vector<Expr> surely;
        std::vector<Expr> if_active;
    };
    std::map<StateId, Causes> causes;
    const auto clear = [&](StateId state, std::optional<StateId> but, const Expr& condition) {
        for (const StateId child : chart_.states[state].children) {
            if (child != but) {
                causes[child].if_active.push_back(condition);
            }
        }
    };
    for (const auto& [id, does] : fires) {
        const Transition& transition = chart_.transitions[id];
        if (!transition.targets.empty()) {
            clear(transition.source, {}, does);
        }
        for (StateId state = transition.source; state != 0; state = chart_.states[state].parent) {
            const StateId parent = chart_.states[state].parent;
            const bool is_exited = state > transition.scope;
            if (is_exited) {
                causes[state].surely.push_back(does);
            } else if (chart_.states[parent].kind == Kind::choice) {
                decided_[state].push_back(does);
            }
            if (is_exited ? !is_exclusive(chart_.states[parent].kind) : chart_.states[parent].kind == Kind::choice) {
                clear(parent, state, does);
            }
        }
    }
    for (auto& [state, own] : causes) {
        const Expr is_cleared = coder_.hold(any_of(std::move(own.if_active)));
        exits[state] =
            coder_.hold(data::either(any_of(std::move(own.surely)),
                                     is_false(is_cleared) ? is_cleared : both(is_cleared, snapshot_.is_active(state))));
        if (!is_false(is_cleared)) {
            clear(state, {}, is_cleared);
        }
    }
}

void Movement::record_history() {
    for (const auto& [state, does] : exits) {
        for (const StateId id :
             context_.storage.histories.empty() ? std::vector<StateId>() : chart_.states[state].histories) {
            const Storage::History& history = context_.storage.histories.at(id);
            coder_.add_if(does, kernel::Assign{static_cast<std::size_t>(history.is_set.value), data::truth(true)});
            for (const auto& [selector, copy] : history.copies) {
                coder_.add_if(does, kernel::Assign{static_cast<std::size_t>(copy.value), context_.variable(selector)});
            }
        }
    }
}

void Movement::aim(StateId scope, const std::vector<StateId>& targets, const Expr& condition) {
    for (StateId state : is_false(condition) ? std::vector<StateId>() : targets) {
        for (aimed_at_[scope]; state != scope; state = chart_.states[state].parent) {
            aimed_at_[state].push_back(condition);
            aimed_into_[chart_.states[state].parent].push_back(condition);
        }
    }
}

void Movement::restore(const Storage::History& history, StateId state, bool is_deep, const Expr& condition) {
    for (const StateId child : chart_.states[state].children) {
        Expr was_selected = context_.vocabulary.is_selected(chart_, child);
        replace_variables(was_selected, history.copies);
        const Expr is_restored = coder_.hold(both(condition, std::move(was_selected)));
        aim(state, {child}, is_restored);
        if (is_deep) {
            restore(history, child, true, is_restored);
        }
    }
}

void Movement::enter(StateId id) {
    const State& state = chart_.states[id];
    const Expr does = coder_.hold(any_of(aimed_at_.at(id)));
    if (!is_false(does)) {
        entries[id] = does;
    }
    if (is_concurrent(state.kind)) {
        aim(id, state.children, does);
    } else if (!state.children.empty() && !is_false(does)) {
        defaults[id] = coder_.hold(both(does, negated(any_of(aimed_into_[id]))));
        aim(id, state.kind == Kind::choice ? state.children : state.initial, defaults[id]);
    }
    for (const StateId history : state.histories) {
        if (!aimed_at_.contains(history)) {
            continue;
        }
        const Expr is_taken = coder_.hold(any_of(aimed_at_.at(history)));
        const auto stored = context_.storage.histories.find(history);
        const Expr is_set = stored == context_.storage.histories.end() ? data::truth(false) : stored->second.is_set;
        if (!is_false(is_set)) {
            restore(stored->second, id, chart_.states[history].kind == Kind::deep_history,
                    coder_.hold(both(is_taken, is_set)));
        }
        defaults[history] = coder_.hold(both(is_taken, negated(is_set)));
        aim(id, chart_.states[history].initial, defaults[history]);
    }
}

void Movement::assign() const {
    const auto set = [&](StateId state, const Expr& condition, data::Value value) {
        if (const auto selector = context_.vocabulary.selectors.find(state);
            selector != context_.vocabulary.selectors.end()) {
            coder_.add_if(condition,
                          kernel::Assign{selector->second,
                                         data::constant(context_.model.variables[selector->second].type, value)});
        }
    };
    const auto select = [&](StateId child, const Expr& condition) {
        const State& parent = chart_.states[chart_.states[child].parent];
        const data::Value place = std::ranges::lower_bound(parent.children, child) - parent.children.begin();
        set(chart_.states[child].parent, condition, place + (parent.kind == Kind::choice ? 1 : 0));
        if (parent.kind == Kind::choice && place > 0) {
            set(chart_.states[child].parent, both(condition, flag_of(entries, parent.children.front())), 0);
        }
    };
    for (const auto& [operand, reasons] : decided_) {
        select(operand, any_of(reasons));
    }
    for (const auto& [state, does] : exits) {
        set(state, both(does, negated(flag_of(entries, state))), 0);
    }
    for (const auto& [state, does] : entries) {
        if (state != 0) {
            select(state, does);
        }
    }
}

}  // namespace lockstep::machine::lowering
