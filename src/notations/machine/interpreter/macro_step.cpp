#include "notations/machine/interpreter/macro_step.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "notations/machine/interpreter/firing.hpp"
#include "notations/machine/interpreter/steps.hpp"

namespace lockstep::machine::direct {
namespace {

using Macro = Semantics::Macro;

Snapshot reset(const Chart& chart, const Snapshot& before, const Events& input) {
    const Semantics& semantics = chart.semantics;
    Snapshot after = before;
    for (const Occurrence& occurrence : input) {
        if (const std::optional<std::size_t> cell = chart.events[occurrence.event].sets;
            cell && semantics.takes_environment) {
            std::ranges::copy(occurrence.data, after.av.begin() + static_cast<std::ptrdiff_t>(*cell));
        }
    }
    if (semantics.reset_ava != Semantics::OldValues::none) {
        after.ava = semantics.reset_ava == Semantics::OldValues::before_input ? before.av : after.av;
    }
    Terms terms{.chart = chart, .snapshot = before, .input = input};
    terms.store(&Element::reset, after);
    for (terms.process = 0; terms.process < chart.processes.size(); ++*terms.process) {
        terms.input = terms.heard(input);
        terms.store(&Element::reset, after);
    }
    return after;
}

/// The queue that `drop` would take from, if any.
Events Mailbox::* droppable(const Semantics& semantics, const Mailbox& mailbox) {
    if (!semantics.drops_unheard) {
        return nullptr;
    }
    if (semantics.ie.is_queue() && !mailbox.ie.empty()) {
        return &Mailbox::ie;
    }
    return semantics.ia.is_queue() && !mailbox.ia.empty() ? &Mailbox::ia : nullptr;
}

bool can_drop(const Chart& chart, const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.processes,
                               [&](const Mailbox& mailbox) { return droppable(chart.semantics, mailbox) != nullptr; });
}

Snapshot drop(const Chart& chart, Snapshot snapshot) {
    for (std::size_t process = 0; process < chart.processes.size(); ++process) {
        Mailbox& mailbox = snapshot.processes[process];
        if (const auto member = droppable(chart.semantics, mailbox)) {
            Events& queue = mailbox.*member;
            const auto defers = [&](StateId state) {
                return chart.contains(chart.processes[process].root, state) &&
                       chart.states[state].deferred.contains(queue.front().event);
            };
            if (std::ranges::any_of(snapshot.cs, defers)) {
                mailbox.deferred.push_back(queue.front());
            }
            queue.erase(queue.begin());
        }
    }
    return snapshot;
}

void end(const Semantics& semantics, Snapshot& snapshot) {
    if (!semantics.outputs_each_step) {
        snapshot.pending = snapshot.o;
    }
    snapshot.stable = true;
    snapshot.turns.clear();
    snapshot.ava.clear();
    const auto forget = [&](Term::Op name, auto& element) {
        if (!semantics.keeps(name)) {
            element.clear();
        }
    };
    forget(Term::Op::csa, snapshot.csa);
    forget(Term::Op::o, snapshot.o);
    for (Mailbox& mailbox : snapshot.processes) {
        forget(Term::Op::ie, mailbox.ie);
        forget(Term::Op::iea, mailbox.iea);
        forget(Term::Op::ia, mailbox.ia);
    }
}

void require_room(const Chart& chart, const Snapshot& snapshot) {
    const Semantics& semantics = chart.semantics;
    const auto require = [&](bool is_queue, const Events& events, std::string_view name) {
        if (is_queue && events.size() > semantics.queue_size) {
            const EventId last = events.back().event;
            throw Error(chart.events[last].location,
                        fmt::format("the queue {} is full, with no room for {}", name, in_quotes(chart.spell(last))),
                        fmt::format("it holds {}; raise 'queue_size' in the semantics, unless events come faster than "
                                    "they are taken",
                                    counted(semantics.queue_size, "event")));
        }
    };
    require(semantics.o.is_queue(), snapshot.o, "O");
    for (const Mailbox& mailbox : snapshot.processes) {
        require(semantics.ie.is_queue(), mailbox.ie, "IE");
        require(semantics.iea.is_queue(), mailbox.iea, "IEa");
        require(semantics.ia.is_queue(), mailbox.ia, "Ia");
        require(true, mailbox.deferred, "of deferred events");
    }
}

/// The last part of every step. Throws `Error`.
Snapshot settled(const Chart& chart, Snapshot snapshot, bool may_go_on) {
    if (may_go_on && chart.semantics.macro == Macro::stable) {
        snapshot.stable = false;
    } else {
        end(chart.semantics, snapshot);
    }
    require_room(chart, snapshot);
    return snapshot;
}

template <class Work>
Outcome attempt(const std::vector<TransitionId>& fired, const Work& work) {
    const auto failure = [&](const data::Fault& fault, const std::string& hint) {
        const std::string file = fault.location ? fault.location.source->name() : "";
        return Outcome{{}, fired, Diagnostic{Severity::error, file, fault.location, fault.what(), hint}};
    };
    try {
        return {work(), fired};
    } catch (const Error& error) {
        return failure(error, error.hint);
    } catch (const data::Fault& fault) {
        return failure(fault, "guard against this case, or widen the type");
    }
}

std::vector<Fired> fired_in(const Step& step, const Enabling& enabling) {
    std::vector<Fired> fired;
    for (const TransitionId id : enabling.candidates()) {
        if (step.transitions.contains(id)) {
            const auto sender = step.senders.find(id);
            fired.push_back({id, enabling.data_of(
                                     id, sender == step.senders.end() ? std::nullopt : std::optional(sender->second))});
        }
    }
    return fired;
}

/// Throws `InputError`, since there is one initial state.
void refuse_guess(const Chart& chart, const Snapshot& entered) {
    Location first;
    for (const StateId state : entered.cs) {
        for (const auto* actions : {&chart.states[state].entry, &chart.states[state].initial_actions}) {
            for_each_action(*actions, [&](const Action& action) {
                first = !first && action.condition.surely ? action.location : first;
            });
        }
    }
    throw InputError(first ? first : chart.states.front().location,
                     "a condition that depends on something unknown is not supported in the first entry actions",
                     "start in a state of its own, with a transition to this one");
}

}  // namespace

Snapshot beginning(const Chart& chart) {
    Snapshot empty{.av = chart.initial};
    if (chart.semantics.reset_ava != Semantics::OldValues::none) {
        empty.ava = chart.initial;
    }
    empty.processes.resize(chart.processes.size());
    empty.timers.resize(chart.timers.size());
    Outcome outcome = attempt({}, [&] {
        Choices choices;
        Snapshot entered = fire(chart, empty, {}, choices);
        if (entered.guessed) {
            refuse_guess(chart, entered);
        }
        entered.csa = Terms{chart, entered}.states(chart.semantics.csa.reset);
        return settled(chart, std::move(entered), true);
    });
    if (outcome.error) {
        outcome.error->message += ", when the machine starts";
        throw InputError({*outcome.error});
    }
    return std::move(outcome.target);
}

std::vector<Outcome> start(const Chart& chart, const Snapshot& snapshot, const Events& input, Need need) {
    return advance(chart, reset(chart, snapshot, input), need);
}

std::vector<Outcome> advance(const Chart& chart, const Snapshot& snapshot, Need need) {
    std::vector<Outcome> outcomes;
    Choices::in_every_way([&](Choices& guesses) {
        Enabling enabling(chart, snapshot, guesses);
        const std::vector<Step> steps = steps_of_root(chart, snapshot, enabling);
        const auto add = [&](const std::vector<TransitionId>& fired, const auto& work) {
            outcomes.push_back(attempt(fired, work));
            outcomes.back().target.guessed |= enabling.has_guessed();
        };
        for (const Step& step : steps) {
            std::vector<TransitionId> fired;
            std::ranges::copy_if(enabling.candidates(), std::back_inserter(fired),
                                 [&](TransitionId id) { return step.transitions.contains(id); });
            Choices::in_every_way([&](Choices& choices) {
                add(fired,
                    [&] { return settled(chart, fire(chart, snapshot, fired_in(step, enabling), choices), true); });
            });
        }
        if (!steps.empty() && chart.semantics.macro == Macro::nondiligent) {
            add({}, [&] { return settled(chart, snapshot, false); });
        }
        if (steps.empty() && (need == Need::nothing || (need == Need::firing_or_drop && can_drop(chart, snapshot)))) {
            const Snapshot dropped = drop(chart, snapshot);
            add({}, [&] { return settled(chart, dropped, can_drop(chart, dropped)); });
        }
    });
    return outcomes;
}

}  // namespace lockstep::machine::direct
