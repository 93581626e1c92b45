#include "notations/machine/interpreter/enabling.hpp"

#include <iterator>
#include <tuple>

namespace lockstep::machine::direct {
namespace {

/// What a transition's own actions might generate.
Generated might_generate(const Chart& chart, const Transition& transition) {
    Generated gen;
    for_each_action(transition.actions, [&](const Action& action) {
        const bool meets = transition.meeting && transition.meeting->event == action.subject;
        if ((action.kind == Action::Kind::send || action.kind == Action::Kind::raise) && !meets) {
            gen.add(action, blank(chart, action.subject));
        }
    });
    return {as_set(gen.all), as_set(gen.raised), as_set(gen.sent)};
}

Locals bind(const Chart& chart, const Trigger& trigger, const Events& present) {
    Locals locals;
    for (const Trigger::Pattern& pattern : trigger.all) {
        const auto found = std::ranges::find(present, pattern.event, &Occurrence::event);
        const data::Cells cells = found == present.end() ? blank(chart, pattern.event).data : found->data;
        auto next = cells.begin();
        for (std::size_t i = 0; i < pattern.locals.size(); ++i) {
            const auto width = static_cast<std::ptrdiff_t>(chart.events[pattern.event].data[i]->width());
            locals[pattern.locals[i]].assign(next, next + width);
            next += width;
        }
    }
    return locals;
}

bool scopes_overlap(const Chart& chart, const Transition& a, const Transition& b) {
    return chart.contains(a.scope, b.scope) || chart.contains(b.scope, a.scope);
}

}  // namespace

std::optional<bool> decide(const Condition& condition, const data::Valuation& valuation) {
    const bool may_hold = data::compute(condition.holds, valuation).front() != 0;
    if (!condition.surely) {
        return may_hold;
    }
    const bool must_hold = data::compute(*condition.surely, valuation).front() != 0;
    return must_hold || !may_hold ? std::optional(must_hold) : std::nullopt;
}

data::Cells values_of(const Action& action, const data::Valuation& valuation) {
    data::Cells cells;
    for (const data::Expr& value : action.values) {
        std::ranges::copy(data::compute(value, valuation), std::back_inserter(cells));
    }
    return cells;
}

Enabling::Enabling(const Chart& chart, const Snapshot& snapshot, Choices& choices)
    : chart_(chart), snapshot_(snapshot), choices_(choices) {
    const Semantics& semantics = chart.semantics;
    for (TransitionId id = 0; id < chart.transitions.size(); ++id) {
        const Transition& transition = chart.transitions[id];
        if (!has(snapshot.cs, transition.source)) {
            continue;
        }
        checkpoint();
        const Terms terms = terms_of(id);
        if (!terms.holds(semantics.en_states) || !(receives(transition) || terms.holds(semantics.en_events))) {
            continue;
        }
        ready_.push_back(id);
        std::ranges::transform(semantics.pri, std::back_inserter(priorities_[id]),
                               [&](const Term& term) { return terms.number(term); });
        if (!receives(transition)) {
            guards_[id] = read_guard(id, terms.events(semantics.sensed));
        }
    }
    std::ranges::stable_sort(ready_, std::ranges::greater(),
                             [&](TransitionId id) { return std::tie(priorities_[id], chart.transitions[id].source); });

    const auto is_eventless = [&](TransitionId id) { return chart.transitions[id].trigger.is_empty(); };
    if (semantics.eventless_first &&
        std::ranges::any_of(ready_, [&](TransitionId id) { return is_eventless(id) && is_enabled(id); })) {
        std::erase_if(ready_, [&](TransitionId id) { return !is_eventless(id) && !receives(chart.transitions[id]); });
    }
    if (semantics.selects_by_document) {
        select_by_document();
    } else {
        select_by_operators();
    }
}

bool Enabling::accepts(TransitionId receiver, TransitionId sender) {
    const auto [entry, is_new] = receptions_.try_emplace({receiver, sender});
    if (is_new) {
        const Action& send = chart_.transitions[sender].actions[*chart_.transitions[sender].meeting->send];
        try {
            const data::Valuation before = valuation(chart_.semantics.assigns_from_old, guards_.at(sender).locals);
            entry->second = read_guard(receiver, {{send.subject, values_of(send, before)}});
        } catch (const data::Fault& fault) {
            entry->second.fault = fault;
        }
    }
    return en_cond(receiver, entry->second);
}

const Locals& Enabling::data_of(TransitionId id, std::optional<TransitionId> sender) const {
    const Guard& guard = sender ? receptions_.at({id, *sender}) : guards_.at(id);
    if (guard.fault) {
        throw data::Fault(*guard.fault);
    }
    return guard.locals;
}

Terms Enabling::terms_of(TransitionId id) const {
    const Transition& transition = chart_.transitions[id];
    Terms terms{.chart = chart_,
                .snapshot = snapshot_,
                .process = transition.process,
                .src = {transition.source},
                .gen = might_generate(chart_, transition),
                .transition = id};
    terms.add_trigger(transition.trigger);
    return terms;
}

data::Valuation Enabling::valuation(bool from_old, const Locals& locals) const {
    return {[this, from_old](std::size_t cell, data::Moment moment) {
                const bool is_old = moment == data::Moment::implied ? from_old : moment == data::Moment::old;
                return (is_old ? snapshot_.old_values() : snapshot_.av)[cell];
            },
            [this](StateId state) { return has(snapshot_.cs, state); }, locals};
}

Enabling::Guard Enabling::read_guard(TransitionId id, const Events& present) {
    const Transition& transition = chart_.transitions[id];
    Guard guard{.locals = bind(chart_, transition.trigger, present)};
    try {
        for (const Term::Op reading : {Term::Op::guard_on_av, Term::Op::guard_on_ava}) {
            if (chart_.semantics.en_cond.mentions(reading)) {
                guard.readings[reading] =
                    decide(transition.guard, valuation(reading == Term::Op::guard_on_ava, guard.locals));
            }
        }
        has_guessed_ |= std::ranges::any_of(guard.readings, [](const auto& reading) { return !reading.second; });
    } catch (const data::Fault& fault) {
        guard.fault = fault;
    }
    return guard;
}

bool Enabling::en_cond(TransitionId id, Guard& guard) {
    Terms terms = terms_of(id);
    terms.guard = [&](Term::Op reading) {
        std::optional<bool>& value = guard.readings.at(reading);
        return value ? *value : value.emplace(choices_.either());
    };
    return guard.fault || terms.holds(chart_.semantics.en_cond);
}

bool Enabling::is_enabled(TransitionId id) { return receives(chart_.transitions[id]) || en_cond(id, guards_.at(id)); }

void Enabling::select_by_operators() {
    for (const TransitionId id : ready_) {
        const auto outranks = [&](TransitionId other) {
            checkpoint();
            return scopes_overlap(chart_, chart_.transitions[other], chart_.transitions[id]) &&
                   priorities_[other] > priorities_[id] && !receives(chart_.transitions[other]) && is_enabled(other);
        };
        if (std::ranges::none_of(ready_, outranks) && is_enabled(id)) {
            candidates_.push_back(id);
        }
    }
    std::ranges::sort(candidates_, {}, [&](TransitionId id) { return std::pair(chart_.transitions[id].source, id); });
}

void Enabling::select_by_document() {
    std::set<TransitionId> picked;
    for (const StateId leaf : snapshot_.cs) {
        if (!chart_.states[leaf].children.empty()) {
            continue;
        }
        checkpoint();
        const auto found = std::ranges::find_if(ready_, [&](TransitionId id) {
            return chart_.contains(chart_.transitions[id].source, leaf) && is_enabled(id);
        });
        if (found == ready_.end() || !picked.insert(*found).second) {
            continue;
        }
        const Transition& pick = chart_.transitions[*found];
        const auto conflicts = [&](TransitionId kept) {
            const Transition& other = chart_.transitions[kept];
            return !pick.targets.empty() && !other.targets.empty() && scopes_overlap(chart_, pick, other);
        };
        const auto gives_way = [&](TransitionId kept) {
            const StateId source = chart_.transitions[kept].source;
            return !conflicts(kept) || (source != pick.source && chart_.contains(source, pick.source));
        };
        if (std::ranges::all_of(candidates_, gives_way)) {
            std::erase_if(candidates_, conflicts);
            candidates_.push_back(*found);
        }
    }
}

}  // namespace lockstep::machine::direct
