#include "notations/machine/lower/storage.hpp"

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {
namespace {

using Op = Term::Op;

constexpr std::size_t max_variables = 1'000'000;

bool is_used(const Element& element) { return element.reset.op != Op::empty || element.next.op != Op::empty; }

std::set<EventId> events_where(const Chart& chart, const std::function<bool(const Event&)>& is_wanted) {
    std::set<EventId> events;
    for (EventId event = 0; event < chart.events.size(); ++event) {
        if (is_wanted(chart.events[event])) {
            events.insert(events.end(), event);
        }
    }
    return events;
}

}  // namespace

Storage::Storage(const Chart& chart, const Vocabulary& vocabulary, const EventCode& code, kernel::Model& model)
    : chart_(chart), vocabulary_(vocabulary), code_(code), model_(model) {
    const Semantics& semantics = chart.semantics;
    const bool has_micro_steps = semantics.macro == Semantics::Macro::stable;
    const auto names_roles = [](const Term& term) { return term.mentions(Op::internal) || term.mentions(Op::output); };
    const bool names_all =
        std::ranges::any_of(std::array{&semantics.ie, &semantics.iea, &semantics.ia}, [&](const Element* one) {
            return names_roles(one->reset) || names_roles(one->next) ||
                   (one->next.mentions(Op::sensed) && names_roles(semantics.sensed));
        });
    for (const Process& process : chart.processes) {
        const std::set<EventId> events =
            names_all ? events_where(chart, [](const Event&) { return true; }) : process.heard;
        const std::string start = chart.processes.size() == 1 ? "" : chart.states[process.root].name + " ";
        auto& stores = processes.emplace_back();
        stores[ie] = element(start + "IE", semantics.ie, Op::ie, events);
        stores[iea] = element(start + "IEa", semantics.iea, Op::iea, events);
        stores[ia] = element(start + "Ia", semantics.ia, Op::ia, events);
        for (EventStore* drained : {&stores[ie], &stores[ia]}) {
            drained->is_empty_at_rest |= drained->is_queue && has_micro_steps && semantics.drops_unheard;
        }
        const auto states =
            std::span(chart.states).subspan(process.root, chart.states[process.root].end - process.root);
        if (std::ranges::any_of(states, [](const State& state) { return !state.deferred.empty(); })) {
            fill(stores[deferred] = {start + "deferred", true, true, false}, {});
        }
    }
    outputs = {"O", semantics.o.is_queue()};
    if (!semantics.outputs_each_step || semantics.o.reset.op != Op::empty) {
        outputs = element("O", semantics.o, Op::o,
                          events_where(chart, [](const Event& event) { return event.role == Event::Role::output; }));
    }
    if (semantics.several_inputs) {
        fill(collected = {"collected", false, true, false},
             events_where(chart, [](const Event& event) { return event.role == Event::Role::input; }));
    }
    for (StateId id = 0; id < chart.states.size(); ++id) {
        const State& state = chart.states[id];
        if (is_used(semantics.csa) && (has_micro_steps || semantics.keeps(Op::csa))) {
            csa.push_back(add("CSa " + state.name, data::boolean_type()));
        }
        if (is_history(state.kind) && semantics.next_cs == Semantics::NextStates::resumed) {
            add_history(id);
        }
        if (state.kind == Kind::alternate && has_micro_steps) {
            turns[id] =
                add(state.name + " turn", data::integer_type(0, static_cast<data::Value>(state.children.size())));
        }
    }
    for (std::size_t cell = 0;
         has_micro_steps && semantics.reset_ava != Semantics::OldValues::none && cell < chart.initial.size(); ++cell) {
        ava.push_back(add("old " + vocabulary.variables[cell].name, vocabulary.variables[cell].type));
    }
    for (const Timer& timer : chart.timers) {
        const data::Value tick = vocabulary.actions[vocabulary.elapse.value()].parameters.front()->low;
        std::vector<Expr>& runs = timers.emplace_back();
        while (runs.size() < timer.instances) {
            runs.push_back(
                add(fmt::format("timer{}{}", timers.size(), runs.empty() ? "" : fmt::format(" run{}", runs.size() + 1)),
                    data::integer_type(0, static_cast<data::Value>(timer.delay) / tick + 1)));
        }
    }
}

Expr Storage::add(std::string name, const data::TypePtr& type) {
    checkpoint();
    if (model_.variables.size() == max_variables) {
        throw InputError(chart_.states[1].location,
                         fmt::format("a state of this machine has more than {} parts", format_count(max_variables)),
                         "its processes, events and queues multiply; lower queue_size, or share the queues");
    }
    model_.variables.push_back({std::move(name), type});
    model_.initial.push_back(type->blank());
    ++model_.hidden;
    return data::reference(model_.variables, model_.variables.size() - 1);
}

EventStore Storage::element(const std::string& name, const Element& equations, Term::Op op,
                            const std::set<EventId>& usual) {
    const bool is_kept = chart_.semantics.keeps(op);
    EventStore store{name, equations.is_queue(), is_kept, !is_kept};
    if (is_used(equations) && (is_kept || chart_.semantics.macro == Semantics::Macro::stable)) {
        fill(store, usual);
    }
    return store;
}

void Storage::fill(EventStore& store, const std::set<EventId>& events) {
    store.exists = true;
    std::vector<Item>& items = store.events.items;
    while (store.is_queue && items.size() < chart_.semantics.queue_size) {
        const std::string name = fmt::format("{}[{}]", store.name, items.size());
        Item& item =
            items.emplace_back(Item{.tag = add(name, data::integer_type(0, static_cast<data::Value>(code_.events())))});
        item.present = data::negated(data::equals(item.tag, 0));
        for (const data::TypePtr& type : code_.pool()) {
            item.pool.push_back(add(fmt::format("{}.data{}", name, item.pool.size() + 1), type));
        }
    }
    store.events.packed = items.size();
    for (const EventId event : store.is_queue ? std::set<EventId>() : events) {
        const std::string name = fmt::format("{} {}", store.name, chart_.spell(event));
        Expr present = add(name, data::boolean_type());
        Flat data;
        for (const std::size_t place : code_.places(event)) {
            data.push_back(add(fmt::format("{}.data{}", name, data.size() + 1), code_.pool()[place]));
        }
        items.push_back(code_.item(std::move(present), event, data));
    }
}

void Storage::add_history(StateId id) {
    const State& state = chart_.states[id];
    History& history = histories[id] = {add(state.name + " is set", data::boolean_type())};
    const StateId end = state.kind == Kind::deep_history ? chart_.states[state.parent].end : state.parent + 1;
    for (auto at = vocabulary_.selectors.lower_bound(state.parent); at != vocabulary_.selectors.lower_bound(end);
         ++at) {
        const data::Variable& selector = vocabulary_.variables[at->second];
        history.copies[at->second] = add(fmt::format("{} {}", state.name, selector.name), selector.type);
    }
}

}  // namespace lockstep::machine::lowering
