#include "notations/machine/lower/snapshot.hpp"

#include <fmt/core.h>

#include "data/terms.hpp"
#include "notations/machine/lower/labels.hpp"
#include "notations/machine/lower/term_values.hpp"

namespace lockstep::machine::lowering {

using data::Moment;
using data::truth;

const Events& shelved(const ProcessEvents& events, Term::Op op) {
    return events[op == Term::Op::ie ? ie : op == Term::Op::iea ? iea : ia];
}

Events heard_by(const Process& process, const Events& events) {
    Events heard{.most_loose = events.most()};
    std::ranges::copy_if(events.items, std::back_inserter(heard.items),
                         [&](const Item& item) { return process.heard.contains(item.event().value()); });
    return heard;
}

Events as_element(const Events& events, const Element& element, const EventAlgebra& algebra) {
    return element.is_queue() ? events : algebra.as_set(events);
}

Events as_outputs(const Events& events, const Context& context, const EventAlgebra& algebra) {
    Events kept{.most_loose = events.most()};
    for (Item item : events.items) {
        std::vector<Expr> is_other;
        const std::optional<EventId> known = item.event();
        for (EventId event = known.value_or(0); event < (known ? *known + 1 : context.chart.events.size()); ++event) {
            if (context.chart.events[event].role != Event::Role::output) {
                is_other.push_back(data::equals(item.tag, static_cast<data::Value>(event) + 1));
            }
        }
        item.present = algebra.share(data::both(item.present, data::negated(data::any_of(std::move(is_other)))));
        if (!data::is_false(item.present)) {
            kept.items.push_back(std::move(item));
        }
    }
    return as_element(kept, context.semantics.o, algebra);
}

Snapshot::Snapshot(Context& shared, Phase when)
    : context(shared),
      phase(when),
      before(shared.code, [this](Expr value) { return coder.define(std::move(value)); }),
      within(shared.code, [this](Expr value) { return coder.hold(std::move(value)); }) {
    const Storage& storage = context.storage;
    const auto events_in = [&](const EventStore& store) {
        return phase == Phase::running || (phase == Phase::at_rest && !store.is_empty_at_rest) ? store.events
                                                                                               : Events();
    };
    for (const auto& stores : storage.processes) {
        std::ranges::transform(stores, elements.processes.emplace_back().begin(), events_in);
    }
    elements.outputs = events_in(storage.outputs);
    const bool has_csa = !storage.csa.empty() && (phase == Phase::running ||
                                                  (phase == Phase::at_rest && context.semantics.keeps(Term::Op::csa)));
    elements.csa = [&storage, has_csa](StateId state) { return has_csa ? storage.csa[state] : truth(false); };
    elements.ava = [this](std::size_t cell) {
        return phase == Phase::running ? context.storage.ava.at(cell) : stored_value(cell);
    };
    for (const auto& [state, turn] : storage.turns) {
        elements.turns[state] = phase == Phase::running ? turn : data::number(0);
    }
}

void Snapshot::reset(const Events& input) {
    const Semantics& semantics = context.semantics;
    for (const Item& item : input.items) {
        const EventId event = item.event().value();
        if (const std::optional<std::size_t> first = context.chart.events[event].sets;
            first && semantics.takes_environment) {
            for (std::size_t cell = *first; Expr & given : context.code.data_of(item, event)) {
                environment_[cell] = coder.define(data::choice(item.present, std::move(given), stored_value(cell)));
                ++cell;
            }
        }
    }
    if (semantics.reset_ava == Semantics::OldValues::after_input) {
        elements.ava = [this](std::size_t cell) { return value(cell, Moment::now); };
    }
    const auto csa = std::make_shared<TermValues>(
        context.chart, context.code, before,
        TermValues::Leaves{.has_state = [this, earlier = elements.csa](Term::Op op, StateId state) {
            return op == Term::Op::cs ? is_active(state) : earlier(state);
        }});
    elements.csa = [this, csa](StateId state) { return csa->has_state(context.semantics.csa.reset, state); };

    for (std::size_t process = 0; process < elements.processes.size(); ++process) {
        const ProcessEvents earlier = elements.processes[process];
        TermValues values(context.chart, context.code, before, {[&](Term::Op op) {
                              return op == Term::Op::input ? heard_by(context.chart.processes[process], input)
                                                           : shelved(earlier, op);
                          }});
        for (const auto& [shelf, element] :
             {std::pair{ie, &semantics.ie}, {iea, &semantics.iea}, {ia, &semantics.ia}}) {
            elements.processes[process][shelf] = as_element(values.events(element->reset), *element, before);
        }
    }
    TermValues values(context.chart, context.code, before, {[&](Term::Op) { return elements.outputs; }});
    elements.outputs = as_outputs(values.events(semantics.o.reset), context, before);
}

Expr Snapshot::is_active(StateId state) {
    if (phase == Phase::beginning || state == 0) {
        return truth(phase != Phase::beginning);
    }
    if (!active_.contains(state)) {
        Expr is_in = data::both(is_active(context.chart.states[state].parent),
                                context.vocabulary.is_selected(context.chart, state));
        active_[state] = coder.define(std::move(is_in));
    }
    return active_.at(state);
}

Expr Snapshot::stored_value(std::size_t cell) {
    const auto [entry, is_new] = values_.try_emplace(cell);
    return is_new ? entry->second = coder.define(context.variable(cell)) : entry->second;
}

Expr Snapshot::value(std::size_t cell, Moment moment) {
    if (moment == Moment::old) {
        return elements.ava(cell);
    }
    const auto given = environment_.find(cell);
    return given != environment_.end() ? given->second : stored_value(cell);
}

const Events& Snapshot::sensed(std::size_t process) {
    if (!sensed_.contains(process)) {
        TermValues values(context.chart, context.code, before,
                          {[&](Term::Op op) { return shelved(elements.processes[process], op); }});
        sensed_[process] = values.events(context.semantics.sensed);
    }
    return sensed_.at(process);
}

void Snapshot::take_environment() {
    for (const auto& [cell, given] : environment_) {
        coder.add(kernel::Assign{cell, given});
    }
}

void Snapshot::send(const Events& outputs) {
    context.model.output_limit = std::max(context.model.output_limit, outputs.most());
    for (const Item& item : outputs.items) {
        const std::optional<EventId> known = item.event();
        for (EventId event = known.value_or(0); event < (known ? *known + 1 : context.chart.events.size()); ++event) {
            if (context.chart.events[event].role == Event::Role::output) {
                coder.add_if(data::both(item.present, data::equals(item.tag, static_cast<data::Value>(event) + 1)),
                             output_of(context, event, context.code.data_of(item, event), coder));
            }
        }
    }
}

void Snapshot::put(const EventStore& store, const Events& events, bool ends, Changes& changes) {
    const bool is_dropped = ends && !store.outlasts_macro_step;
    const bool was_empty = phase == Phase::beginning || (phase == Phase::at_rest && store.is_empty_at_rest);
    if (!store.exists || (was_empty && (is_dropped || events.items.empty()))) {
        return;
    }
    const std::vector<Item>& places = store.events.items;
    std::vector<Item> items = is_dropped       ? std::vector<Item>()
                              : store.is_queue ? within.pack(events, places.size() + 1).items
                                               : events.items;
    if (store.is_queue && items.size() > places.size()) {
        coder.add_if(items.back().present, kernel::Fail{{}, fmt::format("the queue {} is full", store.name)});
    }
    const Item nothing = context.code.nothing();
    auto item = items.begin();
    for (const Item& place : places) {
        while (!store.is_queue && item != items.end() && item->event() < place.event()) {
            ++item;  // out of a queue, which cannot have an event that this process does not hear
        }
        const bool is_there = item != items.end() && (store.is_queue || item->event() == place.event());
        if (!is_there && was_empty) {
            continue;
        }
        const Item& next = is_there ? *item++ : nothing;
        changes.emplace_back(store.is_queue ? place.tag : place.present, store.is_queue ? next.tag : next.present);
        for (std::size_t i = 0; i < place.pool.size(); ++i) {
            if (place.pool[i].op == data::Op::variable) {
                changes.emplace_back(place.pool[i], store.is_queue
                                                        ? next.pool[i]
                                                        : data::choice(next.present, next.pool[i], nothing.pool[i]));
            }
        }
    }
}

void Snapshot::store(Elements next, bool has_fired, bool ends) {
    const Semantics& semantics = context.semantics;
    const Storage& storage = context.storage;
    if (semantics.outputs_each_step ? has_fired : ends) {
        send(next.outputs);
        next.outputs = semantics.outputs_each_step ? Events() : next.outputs;
    }
    Changes changes;
    put(storage.outputs, next.outputs, ends, changes);
    for (std::size_t process = 0; process < next.processes.size(); ++process) {
        for (std::size_t shelf = 0; shelf < shelves; ++shelf) {
            put(storage.processes[process][shelf], next.processes[process][shelf], ends, changes);
        }
    }
    const bool keeps_csa = semantics.keeps(Term::Op::csa);
    const bool stays_at_rest = ends && phase != Phase::running;
    for (StateId state = 0; state < storage.csa.size() && (keeps_csa || !stays_at_rest); ++state) {
        changes.emplace_back(storage.csa[state], ends && !keeps_csa ? truth(false) : next.csa(state));
    }
    for (std::size_t cell = 0; cell < storage.ava.size() && !stays_at_rest; ++cell) {
        const data::TypePtr& type = storage.ava[cell].type;
        changes.emplace_back(storage.ava[cell], ends ? data::constant(type, type->blank()) : next.ava(cell));
    }
    for (const auto& [state, turn] : storage.turns) {
        changes.emplace_back(turn, ends ? data::number(0) : next.turns.at(state));
    }
    if (semantics.macro == Semantics::Macro::stable) {
        changes.emplace_back(context.variable(context.vocabulary.stable), truth(ends));
    }
    std::erase_if(changes, [](const auto& change) {
        return change.second.op == data::Op::variable && change.second.value == change.first.value;
    });
    for (auto& [variable, value] : changes) {
        value = coder.hold(std::move(value));
    }
    for (auto& [variable, value] : changes) {
        coder.add(kernel::Assign{static_cast<std::size_t>(variable.value), std::move(value)});
    }
}

}  // namespace lockstep::machine::lowering
