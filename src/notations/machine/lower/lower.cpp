#include "notations/machine/lower/lower.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "data/terms.hpp"
#include "kernel/optimise.hpp"
#include "notations/machine/lower/firing.hpp"
#include "notations/machine/lower/labels.hpp"
#include "notations/machine/lower/operators.hpp"

namespace lockstep::machine {
namespace lowering {
namespace {

using data::both;
using data::equals;
using data::negated;
using data::truth;
using Phase = Snapshot::Phase;

constexpr std::size_t max_statements = 2'000'000;

kernel::Assign assignment(const Expr& variable, Expr value) {
    return {static_cast<std::size_t>(variable.value), std::move(value)};
}

/// Each case repeats the definitions that its guard and its ties need, and the code for all of the snapshot. Where
/// that would make the whole grow much faster than the machine, there is one case.
std::vector<Picks::Case> cases_of(const Snapshot& snapshot, const Picks& picks, Picks::Id steps) {
    const Storage& storage = snapshot.context.storage;
    const std::size_t stored =
        snapshot.phase == Phase::running ? snapshot.context.model.hidden : storage.csa.size() + storage.ava.size();
    std::vector<Picks::Case> cases = picks.cases(steps);
    std::size_t size = 0;
    std::size_t size_of_ties = 0;
    const std::size_t in_proportion = 16 * (stored + snapshot.coder.definitions());
    const bool is_small = std::ranges::all_of(cases, [&](const Picks::Case& taken) {
        size += stored + snapshot.coder.definitions_behind(picks.can(taken));
        for (const Picks::Id pick : taken) {
            if (const Offer* offer = picks.offer_of(pick); offer != nullptr && offer->tie) {
                size_of_ties += snapshot.coder.definitions_behind(offer->tie->holds);
            }
        }
        return size < 10'000 + in_proportion && size_of_ties < 50'000 + in_proportion;
    });
    return is_small ? cases : std::vector<Picks::Case>{{steps}};
}

/// Writes the commands of the table in "Steps" of docs/semantics.md.
class Lowering {
  public:
    Lowering(const Chart& chart, const Vocabulary& vocabulary)
        : context_(chart, vocabulary),
          chart_(chart),
          semantics_(chart.semantics),
          vocabulary_(vocabulary),
          model_(context_.model) {}

    kernel::Model run() {
        begin();
        for (EventId event = 0; event < chart_.events.size(); ++event) {
            if (chart_.events[event].role == Event::Role::input) {
                semantics_.several_inputs ? collect(event) : receive(event);
            }
        }
        if (semantics_.several_inputs) {
            react();
        }
        if (!chart_.timers.empty()) {
            elapse();
        }
        for (std::size_t timer = 0; timer < chart_.timers.size(); ++timer) {
            expire(timer);
        }
        if (semantics_.macro == Semantics::Macro::stable) {
            Snapshot snapshot(context_, Phase::running);
            advance(snapshot, heading(vocabulary_.tau, {}, false), truth(true), true, [] {});
        }
        if (semantics_.is_spontaneous) {
            Snapshot snapshot(context_, Phase::at_rest);
            snapshot.reset({});
            advance(snapshot, heading(vocabulary_.tau), has_event_to_drop(snapshot), true, [] {});
        }
        stay_when_finished();
        return std::move(model_);
    }

  private:
    kernel::Command heading(std::size_t action, const Location& location = {}, bool is_at_rest = true) const {
        const Expr is_stable =
            semantics_.macro == Semantics::Macro::stable ? context_.variable(vocabulary_.stable) : truth(true);
        return {action, location,
                both(negated(context_.variable(vocabulary_.error)), is_at_rest ? is_stable : negated(is_stable))};
    }

    void add(Coder& coder, kernel::Command start, const Expr& condition, const std::function<void()>& write) {
        start.guard = both(std::move(start.guard), condition);
        if (data::is_false(start.guard)) {
            return;
        }
        kernel::Command& command = model_.commands.emplace_back(coder.command(std::move(start), write));
        kernel::optimise(command);
        kernel::for_each_statement(command.body, [&](const kernel::Statement&) { ++statements_; });
        if (statements_ > max_statements) {
            throw InputError(chart_.states[1].location,
                             fmt::format("this machine needs more than {} statements", format_count(max_statements)),
                             "each input gets the code of the transitions that it can concern, and those without a "
                             "trigger concern all");
        }
    }

    /// `may_idle` says where there is a step even if nothing fires. Unless it `splits`, that is everywhere, and one
    /// command does all. Otherwise each kind of step has its own, which the engine then runs only where it is possible.
    void advance(Snapshot& snapshot, const kernel::Command& start, const Expr& may_idle, bool splits,
                 const std::function<void()>& open) {
        Coder& coder = snapshot.coder;
        const Candidates candidates = find_candidates(snapshot);
        Picks picks(snapshot, candidates.offers);
        const Picks::Maybe steps = steps_of_root(snapshot, candidates.offers, picks);
        const auto add_step = [&](kernel::Command named, const Expr& condition, const std::function<void()>& write) {
            add(coder, std::move(named), condition, [&] {
                open();
                snapshot.take_environment();
                coder.add_if(candidates.guesses, kernel::Assign{vocabulary_.guessed.value_or(0), truth(true)});
                write();
            });
        };
        const auto fire = [&](const Picks::Case& taken) {
            write_firing(snapshot, candidates.offers, picks.choose(taken));
        };
        const auto drop = [&] { write_drop(snapshot); };
        if (!splits || chart_.has_unknowns) {
            add_step(start, truth(true), [&] { coder.branch(picks.can(steps), [&] { fire({*steps}); }, drop); });
        } else {
            for (const Picks::Case& taken : steps ? cases_of(snapshot, picks, *steps) : std::vector<Picks::Case>()) {
                kernel::Command named = start;
                if (const Offer* offer = picks.offer_of(taken.front())) {
                    named.location = chart_.transitions[offer->transition].location;
                }
                add_step(std::move(named), picks.can(taken), [&] { fire(taken); });
            }
            add_step(start, both(may_idle, negated(picks.can(steps))), drop);
        }
        if (semantics_.macro == Semantics::Macro::nondiligent) {
            kernel::Command waiting = start;
            waiting.is_optional = true;
            add_step(std::move(waiting), picks.can(steps), [&] { snapshot.store(snapshot.elements, false, true); });
        }
    }

    void receive(EventId event) {
        const bool may_refuse = semantics_.refuses_unused && !chart_.events[event].sets;
        if (may_refuse && std::ranges::none_of(chart_.processes,
                                               [&](const Process& process) { return process.heard.contains(event); })) {
            return;
        }
        Snapshot snapshot(context_, Phase::at_rest);
        kernel::Command start = heading(vocabulary_.action_of.at(event), chart_.events[event].location);
        Input input = input_of(context_, event, snapshot.coder);
        start.arguments = std::move(input.arguments);
        snapshot.reset({{context_.code.item(truth(true), event, input.data)}});
        advance(snapshot, start, truth(false), may_refuse, [] {});
    }

    void collect(EventId event) {
        Coder coder;
        kernel::Command start = heading(vocabulary_.action_of.at(event), chart_.events[event].location);
        const Input input = input_of(context_, event, coder);
        start.arguments = input.arguments;
        const Item& place = *std::ranges::find(context_.storage.collected.events.items, event, &Item::event);
        add(coder, std::move(start), truth(true), [&] {
            coder.add(assignment(place.present, truth(true)));
            for (std::size_t i = 0; const Expr& cell : context_.code.data_of(place, event)) {
                coder.add(assignment(cell, input.data[i++]));
            }
        });
    }

    void react() {
        Snapshot snapshot(context_, Phase::at_rest);
        const std::vector<Item>& places = context_.storage.collected.events.items;
        Events input{places};
        for (Item& item : input.items) {
            item.present = snapshot.coder.define(item.present);
            std::ranges::for_each(item.pool, [&](Expr& cell) { cell = snapshot.coder.define(cell); });
        }
        snapshot.reset(input);
        advance(snapshot, heading(vocabulary_.react.value()), truth(true), false, [&] {
            for (const Item& place : places) {
                snapshot.coder.add(assignment(place.present, truth(false)));
                for (const Expr& cell : context_.code.data_of(place, place.event().value())) {
                    snapshot.coder.add(assignment(cell, data::constant(cell.type, cell.type->blank())));
                }
            }
        });
    }

    void elapse() {
        std::vector<Expr> due;
        std::vector<Expr> running{truth(!semantics_.refuses_unused)};
        for (const std::vector<Expr>& runs : context_.storage.timers) {
            due.push_back(equals(runs.front(), 1));
            running.push_back(negated(equals(runs.front(), 0)));
        }
        Coder coder;
        kernel::Command start = heading(vocabulary_.elapse.value());
        const data::TypePtr& tick = model_.actions[start.action].parameters.front();
        start.arguments = {data::constant(tick, tick->low)};
        add(coder, std::move(start), both(negated(data::any_of(std::move(due))), data::any_of(std::move(running))),
            [&] {
                for (const std::vector<Expr>& runs : context_.storage.timers) {
                    for (const Expr& run : runs) {
                        coder.add_if(data::less(data::number(1), run),
                                     assignment(run, data::calculated(data::Op::subtract, run, data::number(1))));
                    }
                }
            });
    }

    void expire(std::size_t timer) {
        const std::vector<Expr>& runs = context_.storage.timers[timer];
        Snapshot snapshot(context_, Phase::at_rest);
        kernel::Command start = heading(vocabulary_.tau, chart_.timers[timer].location);
        start.guard = both(std::move(start.guard), equals(runs.front(), 1));
        snapshot.reset({{context_.code.item(truth(true), chart_.timers[timer].event)}});
        advance(snapshot, start, truth(true), false, [&] {
            for (std::size_t i = 0; i < runs.size(); ++i) {
                snapshot.coder.add(assignment(runs[i], i + 1 < runs.size() ? runs[i + 1] : data::number(0)));
            }
        });
    }

    void stay_when_finished() {
        Snapshot snapshot(context_, Phase::at_rest);
        kernel::Command start = heading(vocabulary_.tau);
        start.is_optional = true;
        const data::Substitution leaves{.active = [&](StateId state) { return snapshot.is_active(state); }};
        add(snapshot.coder, std::move(start), data::flatten(chart_.finished(0), leaves).cells.front(), [] {});
    }

    /// The beginning has no choice, so its code is run here, and gives the initial state.
    void begin() {
        Snapshot snapshot(context_, Phase::beginning);
        const kernel::Command command =
            snapshot.coder.command({.guard = truth(true)}, [&] { write_firing(snapshot, {}, {}); });
        std::vector<data::Value> locals(command.locals.size());
        perform(command.body, locals);
        model_.initial[vocabulary_.stable] = data::Value{semantics_.macro != Semantics::Macro::stable};
    }

    void perform(const kernel::Block& block, std::vector<data::Value>& locals) {
        const auto value = [&](const Expr& expr) { return data::evaluate(expr, model_.initial, locals); };
        for (const kernel::Statement& statement : block) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                model_.initial[assign->variable] = value(assign->value);
            } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
                locals[let->local] = value(let->value);
            } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
                locals[choose->local] = std::ranges::find_if(choose->options, value) - choose->options.begin();
            } else if (const auto* branch = std::get_if<kernel::If>(&statement)) {
                perform(value(branch->condition) != 0 ? branch->then_block : branch->else_block, locals);
            } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
                for (std::size_t i = 0; Expr & argument : model_.initial_outputs.emplace_back(*emit).arguments) {
                    argument = data::constant(model_.actions[emit->action].parameters[i++], value(argument));
                }
            } else if (const auto* meet = std::get_if<kernel::Meet>(&statement)) {
                model_.marks[meet->mark].is_wanted = false;
            } else {
                throw InputError(std::get<kernel::Fail>(statement).location, std::get<kernel::Fail>(statement).message,
                                 "this happens as the machine starts");
            }
        }
    }

    Context context_;
    const Chart& chart_;
    const Semantics& semantics_;
    const Vocabulary& vocabulary_;
    kernel::Model& model_;
    std::size_t statements_ = 0;
};

}  // namespace
}  // namespace lowering

kernel::Model lower(const std::shared_ptr<const Chart>& chart, const Vocabulary& vocabulary) {
    kernel::Model model = lowering::Lowering(*chart, vocabulary).run();
    model.traits = vocabulary.traits(chart);
    kernel::remove_constants(model);
    return model;
}

kernel::Model lower_by_milliseconds(const std::shared_ptr<const Chart>& chart) {
    Vocabulary vocabulary(*chart);
    if (vocabulary.elapse) {
        vocabulary.actions[*vocabulary.elapse].parameters = {data::integer_type(1, 1)};
    }
    return lower(chart, vocabulary);
}

}  // namespace lockstep::machine
