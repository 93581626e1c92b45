#include "notations/machine/lower/actor.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {

using data::all_of;
using data::any_of;
using data::both;
using data::either;
using data::equals;
using data::is_false;
using data::Moment;
using data::negated;

Expr Actor::is_active(StateId state) {
    return active_.contains(state) ? active_.at(state) : snapshot_.is_active(state);
}

Actor::Relation Actor::relation(StateId a, StateId b) const {
    const StateId shared = context_.chart.common_ancestor(a, b);
    const Kind kind = context_.chart.states[shared].kind;
    if (shared == a || shared == b || !is_concurrent(kind)) {
        return Relation::together;
    }
    return kind == Kind::ordered || kind == Kind::cascade ? Relation::in_order : Relation::racing;
}

/// Assignments are made at once. So an action that sees them all reads the variable itself.
Expr Actor::read(std::size_t cell, Moment moment, StateId owner) {
    const Semantics& semantics = context_.semantics;
    const auto is_seen = [&](const Write& write) {
        checkpoint();
        const Relation found = relation(write.owner, owner);
        return found == Relation::in_order || (found == Relation::together && semantics.assigns_in_sequence);
    };
    const bool starts_old = moment == Moment::old || (moment == Moment::implied && semantics.assigns_from_old);
    const std::vector<Write>& earlier = writes_[cell];
    if (!starts_old && std::ranges::all_of(earlier, is_seen)) {
        return context_.variable(cell);
    }
    Expr value = snapshot_.value(cell, starts_old ? Moment::old : Moment::now);
    for (const Write& write : earlier) {
        if (moment != Moment::old && is_seen(write)) {
            value = coder_.hold(data::choice(write.is_done, write.value, std::move(value)));
        }
    }
    return value;
}

void Actor::fail_if(const Expr& does, const Expr& fault, const Action& action, const char* message) {
    coder_.add_if(both(does, fault), kernel::Fail{action.location, message});
}

void Actor::run(std::span<const Action> actions, StateId owner, const Expr& does,
                const std::map<data::Value, Flat>& locals) {
    if (actions.empty() || is_false(does)) {
        return;
    }
    const Expr is_run = coder_.hold(does);
    const data::Substitution leaves{[&](std::size_t cell, Moment moment) { return read(cell, moment, owner); },
                                    [&](StateId state) { return is_active(state); },
                                    [&](Expr value) { return coder_.hold(std::move(value)); }, locals};
    for (const Action& action : actions) {
        switch (action.kind) {
            case Action::Kind::assign:
                assign(action, owner, is_run, leaves);
                break;
            case Action::Kind::send:
            case Action::Kind::raise:
                generate(action, is_run, leaves);
                break;
            case Action::Kind::conditional: {
                const Expr holds = decide(action, is_run, leaves);
                run(action.then_actions, owner, both(is_run, holds), locals);
                run(action.else_actions, owner, both(is_run, negated(holds)), locals);
                break;
            }
            case Action::Kind::start_timer:
            case Action::Kind::stop_timer:
                set_timer(action, is_run);
        }
    }
}

Expr Actor::decide(const Action& action, const Expr& does, const data::Substitution& leaves) {
    const auto value_of = [&](const Expr& condition) {
        data::Flattened flat = data::flatten(condition, leaves);
        fail_if(does, flat.fault, action, "the condition has no value");
        return coder_.hold(std::move(flat.cells.front()));
    };
    Expr holds = value_of(action.condition.holds);
    if (!action.condition.surely) {
        return holds;
    }
    const Expr surely = value_of(*action.condition.surely);
    const Expr guesses = coder_.hold(all_of({does, holds, negated(surely)}));
    coder_.add_if(guesses, kernel::Assign{context_.vocabulary.guessed.value(), data::truth(true)});
    return coder_.hold(either(surely, equals(coder_.choose({guesses, data::truth(true)}), 0)));
}

/// Whether the assignment is made.
Expr Actor::settle_race(const Action& action, StateId owner, const Expr& does, const data::Places& places) {
    std::vector<Expr> clashes;
    const Action* rival = nullptr;
    for (const auto& [start, is_there] : places.starts) {
        std::vector<Expr> earlier;
        for (std::size_t cell = start; cell < start + action.place.type->width(); ++cell) {
            for (const Write& write : writes_[cell]) {
                checkpoint();
                if (relation(write.owner, owner) == Relation::racing) {
                    earlier.push_back(write.is_done);
                    rival = write.action;
                }
            }
        }
        clashes.push_back(both(is_there, any_of(std::move(earlier))));
    }
    const Expr races = coder_.hold(both(does, any_of(std::move(clashes))));
    if (is_false(races)) {
        return does;
    }
    if (context_.semantics.resolve == Semantics::Resolve::error) {
        fail_if(does, races, action, "two regions assign this at once");
        return does;
    }
    coder_.add_if(races, kernel::Meet{context_.marks.race(action, *rival)});
    const bool may_lose =
        context_.semantics.resolve == Semantics::Resolve::any && snapshot_.phase != Snapshot::Phase::beginning;
    return may_lose ? equals(coder_.choose({does, races}), 0) : does;
}

void Actor::assign(const Action& action, StateId owner, const Expr& does, const data::Substitution& leaves) {
    data::Places places = data::flatten_place(action.place, leaves);
    data::Flattened value = data::flatten_unchecked(action.values.front(), leaves);
    fail_if(does, either(places.fault, value.fault), action, "a value or an index is out of range");
    std::ranges::for_each(value.cells, [&](Expr& cell) { cell = coder_.hold(std::move(cell)); });
    std::ranges::for_each(places.starts, [&](auto& place) { place.second = coder_.hold(std::move(place.second)); });
    const Expr is_made = settle_race(action, owner, does, places);
    for (const auto& [start, is_there] : places.starts) {
        const Expr is_done = coder_.hold(both(is_made, is_there));
        for (std::size_t cell = start; const Expr& part : value.cells) {
            // A constant out of range has failed just above.
            if (part.op != data::Op::constant || context_.model.variables[cell].type->contains(part.value)) {
                coder_.add_if(is_done, kernel::Assign{cell, part});
                writes_[cell].push_back({&action, owner, is_done, part});
            }
            ++cell;
        }
    }
}

void Actor::generate(const Action& action, const Expr& does, const data::Substitution& leaves) {
    Flat data;
    for (const Expr& value : action.values) {
        data::Flattened datum = data::flatten(value, leaves);
        fail_if(does, datum.fault, action, "a value or an index is out of range");
        std::ranges::for_each(datum.cells, [&](Expr& cell) { data.push_back(coder_.hold(std::move(cell))); });
    }
    generated_.emplace_back(action.kind, context_.code.item(does, action.subject, data));
}

void Actor::set_timer(const Action& action, const Expr& does) {
    const std::vector<Expr>& runs = context_.storage.timers[action.subject];
    const bool starts = action.kind == Action::Kind::start_timer;
    fail_if(does, starts ? negated(equals(runs.back(), 0)) : data::truth(false), action,
            "the timer has no room for another run");
    for (std::size_t i = runs.size(); i-- > 0;) {
        const Expr is_next = !starts ? data::truth(true)
                                     : both(i + 1 < runs.size() ? equals(runs[i], 0) : data::truth(true),
                                            i > 0 ? negated(equals(runs[i - 1], 0)) : data::truth(true));
        coder_.add_if(both(does, is_next), kernel::Assign{static_cast<std::size_t>(runs[i].value),
                                                          data::number(starts ? runs[i].type->high : 0)});
    }
}

Events Actor::generated(Term::Op which) const {
    Events events{.most_loose = context_.most_generated};
    for (const auto& [kind, item] : generated_) {
        if (which == Term::Op::gen || (which == Term::Op::raised) == (kind == Action::Kind::raise)) {
            events.items.push_back(item);
        }
    }
    return events;
}

}  // namespace lockstep::machine::lowering
