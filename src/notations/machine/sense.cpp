#include "notations/machine/sense.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {
namespace {

using Op = Term::Op;

/// So that no sum in `pri` can overflow.
constexpr data::Value max_added_priority = 1'000'000'000'000'000;

/// Whether a term can have a member, if of its leaves only these can.
bool may_fill(const Term& term, const std::set<Op>& filled) {
    const auto operand = [&](std::size_t i) { return may_fill(term.operands[i], filled); };
    switch (term.op) {
        case Op::unite:
        case Op::append:
            return operand(0) || operand(1);
        case Op::intersect:
            return operand(0) && operand(1);
        case Op::conditional:
            return operand(1) || operand(2);
        case Op::minus:
        case Op::head:
        case Op::tail:
            return operand(0);
        default:
            return filled.contains(term.op);
    }
}

/// The sources, and the elements that something from them can get into.
std::set<Op> reached_from(std::set<Op> filled, const Semantics& semantics) {
    const Element sensed{semantics.sensed, {}};
    const std::array elements{std::pair{Op::csa, &semantics.csa}, std::pair{Op::ie, &semantics.ie},
                              std::pair{Op::iea, &semantics.iea}, std::pair{Op::ia, &semantics.ia},
                              std::pair{Op::o, &semantics.o},     std::pair{Op::sensed, &sensed}};
    for (std::size_t before = 0; std::exchange(before, filled.size()) != filled.size();) {
        for (const auto& [name, element] : elements) {
            if (may_fill(element->reset, filled) || may_fill(element->next, filled)) {
                filled.insert(name);
            }
        }
    }
    return filled;
}

/// Whether `en_events` reads an element that events from these sources can get into.
bool senses(const Semantics& semantics, std::set<Op> sources) {
    sources.insert({Op::internal, Op::output, Op::pos, Op::neg});
    const std::set<Op> filled = reached_from(std::move(sources), semantics);
    return std::ranges::any_of(std::array{Op::ie, Op::iea, Op::ia, Op::sensed},
                               [&](Op op) { return filled.contains(op) && semantics.en_events.mentions(op); });
}

/// How to give a parameter a value, in the place where the user chose the semantics.
std::string advice(const Semantics& semantics, std::string_view entry) {
    if (semantics.option.empty()) {
        return fmt::format("set '{}' in the semantics", entry);
    }
    const bool is_bare = semantics.option.find_first_of("={") == std::string::npos;
    return is_bare ? "try --semantics " + shell_word(fmt::format("{}, {}", trimmed(semantics.option), entry))
                   : fmt::format("set '{}' in --semantics", entry);
}

class ChartJudge {
  public:
    ChartJudge(const Chart& chart, Diagnostics& diagnostics)
        : chart_(chart), semantics_(chart.semantics), diagnostics_(diagnostics) {}

    void run() {
        judge_states();
        judge_events();
        for (const Transition& transition : chart_.transitions) {
            checkpoint();
            judge_trigger(transition);
            judge_condition(transition.guard, transition.location);
            judge_transition(transition);
        }
        for_each_action(chart_, [&](const Action& action) { judge_action(action); });
        if (!chart_.timers.empty() && !senses_inputs_) {
            refuse(chart_.timers.front().location, "a timer's event comes as an input, and no input is ever sensed",
                   "reset_Ia = I, sensed = IE + Ia, en_events = pos in sensed");
        }
    }

  private:
    /// One message for each reason, however often the model gives it.
    void refuse(const Location& location, const std::string& reason, std::string_view remedy) {
        if (said_.insert(reason).second) {
            diagnostics_.error(location, reason, advice(semantics_, remedy));
        }
    }

    void warn(const Location& location, const std::string& reason, std::string_view remedy) {
        if (said_.insert(reason).second) {
            diagnostics_.warning(location, reason, advice(semantics_, remedy));
        }
    }

    void judge_states() {
        const bool is_flat = semantics_.next_cs == Semantics::NextStates::dest;
        std::vector<bool> is_nested(chart_.states.size());
        for (StateId id = 0; id < chart_.states.size(); ++id) {
            const State& state = chart_.states[id];
            const State& parent = chart_.states[state.parent];
            is_nested[id] = id != 0 && (is_nested[state.parent] || (is_exclusive(parent.kind) &&
                                                                    (state.parent != 0 || parent.children.size() > 1)));
            if (is_flat && (is_history(state.kind) || (is_exclusive(state.kind) && is_nested[id]))) {
                refuse(state.location, "next_CS = dest is for machines without nested states or history",
                       "next_CS = resumed");
            }
            if (!state.deferred.empty() && !semantics_.drops_unheard) {
                const bool has_queue = semantics_.ie.is_queue() || semantics_.ia.is_queue();
                refuse(state.location, "'defer' saves an event from being dropped from a queue, and none is dropped",
                       has_queue ? "unheard = drop"
                                 : "reset_Ia = Ia ++ I, next_Ia = tail(Ia), sensed = IE + head(Ia), unheard = drop");
            }
            if (state.kind == Kind::rendezvous && semantics_.selects_by_document) {
                refuse(state.location, "selection = document picks transitions one by one, and so finds no rendezvous",
                       "selection = operators");
            }
        }
    }

    void judge_events() {
        for (const Event& event : chart_.events) {
            if (semantics_.several_inputs && event.role != Event::Role::internal && event.name == react_label) {
                diagnostics_.error(event.location, "with inputs = several, 'react' is the label that starts a step",
                                   "rename the event, or " + advice(semantics_, "inputs = one"));
            }
            if (event.sets && !semantics_.takes_environment) {
                warn(event.location, "with reset_AV = AV, the environment never changes a variable",
                     "reset_AV = AV + I");
            }
        }
    }

    void judge_trigger(const Transition& transition) {
        const Trigger& trigger = transition.trigger;
        if ((trigger.is_empty() && trigger.none.empty()) || (transition.meeting && transition.meeting->receives())) {
            return;
        }
        if (!reads_pos_ && (!trigger.is_empty() || !reads_neg_)) {
            return refuse(transition.location, "this transition has a trigger, which en_events ignores",
                          senses_inputs_ ? "en_events = pos in sensed" : "reset_Ia = I, en_events = pos in sensed");
        }
        const auto is_input = [&](EventId event) { return chart_.events[event].role == Event::Role::input; };
        const bool needs_input = std::ranges::any_of(trigger.all, is_input, &Trigger::Pattern::event) ||
                                 std::ranges::any_of(trigger.any, is_input);
        if (!senses_inputs_ && (needs_input || !senses_anything_)) {
            refuse(transition.location, "this transition has a trigger, but no input is ever sensed",
                   "reset_Ia = I, sensed = IE + Ia, en_events = pos in sensed");
        }
        // `pos == sensed` rules out all other events, and so needs no `neg`.
        if (!trigger.none.empty() && !reads_neg_ && !semantics_.en_events.mentions(Op::equal)) {
            warn(transition.location, "en_events ignores the events that a trigger wants absent",
                 "en_events = pos in sensed and neg & sensed == {}");
        }
    }

    void judge_transition(const Transition& transition) {
        bool has_unknowns = transition.guard.surely.has_value();
        for_each_action(transition.actions,
                        [&](const Action& action) { has_unknowns = has_unknowns || action.condition.surely; });
        if (has_unknowns && transition.meeting) {
            diagnostics_.error(transition.location, "a transition in a rendezvous cannot depend on something unknown",
                               "move that condition to a transition of its own");
        }
        if (adds_priorities_ && std::abs(transition.priority) > max_added_priority) {
            diagnostics_.error(transition.location, "this priority is too large for the sums in pri",
                               "the limit is " + format_count(max_added_priority));
        }
        if (transition.priority != 0 && !reads_priorities_) {
            warn(transition.location, "pri does not read 'number', so priorities have no effect", "pri = number");
        }
        if (!reads_guards_ && transition.guard.holds.op != data::Op::constant) {
            warn(transition.location, "en_cond does not read guards, so they have no effect", "en_cond = cond(AV)");
        }
    }

    void judge_action(const Action& action) {
        judge_condition(action.condition, action.location);
        judge_expression(action.place, action.location);
        for (const data::Expr& value : action.values) {
            judge_expression(value, action.location);
        }
        const bool generates = action.kind == Action::Kind::send || action.kind == Action::Kind::raise;
        if (generates && !sends_outputs_ && chart_.events[action.subject].role == Event::Role::output) {
            warn(action.location, "next_O keeps nothing that is generated, so no output is sent", "next_O = O ++ gen");
        }
    }

    void judge_condition(const Condition& condition, const Location& location) {
        judge_expression(condition.holds, location);
        if (!condition.surely) {
            return;
        }
        judge_expression(*condition.surely, location);
        const auto require = [&](bool holds, std::string_view value) {
            if (!holds) {
                refuse(location, fmt::format("a condition that depends on something unknown needs {}", value), value);
            }
        };
        require(semantics_.macro == Semantics::Macro::stable, "macro = stable");
        require(!semantics_.refuses_unused, "unused_input = accept");
        require(!semantics_.is_spontaneous, "spontaneous = false");
        require(semantics_.en_cond.op == Op::guard_on_av, "en_cond = cond(AV)");
    }

    void judge_expression(const data::Expr& expr, const Location& around) {
        data::for_each_use(expr, data::Op::at, [&](const data::Expr& use) {
            if (use.value == static_cast<data::Value>(data::Moment::old) &&
                semantics_.reset_ava == Semantics::OldValues::none) {
                refuse(use.location ? use.location : around,
                       "this reads old values, which are not kept with reset_AVa = none", "reset_AVa = AV");
            }
        });
    }

    bool priorities_mention(Op op) const {
        return std::ranges::any_of(semantics_.pri, [&](const Term& term) { return term.mentions(op); });
    }

    const Chart& chart_;
    const Semantics& semantics_;
    Diagnostics& diagnostics_;
    std::set<std::string> said_;

    bool reads_pos_ = semantics_.en_events.mentions(Op::pos);
    bool reads_neg_ = semantics_.en_events.mentions(Op::neg);
    bool reads_guards_ = semantics_.en_cond.mentions(Op::guard_on_av) || semantics_.en_cond.mentions(Op::guard_on_ava);
    bool reads_priorities_ = priorities_mention(Op::number);
    bool adds_priorities_ = priorities_mention(Op::add);
    bool senses_inputs_ = senses(semantics_, {Op::input});
    bool senses_anything_ = senses(semantics_, {Op::input, Op::gen, Op::raised, Op::sent});
    bool sends_outputs_ = reached_from({Op::gen, Op::raised, Op::sent, Op::output}, semantics_).contains(Op::o);
};

}  // namespace

void require_sense(const Semantics& semantics, const ParameterPlaces& places, Diagnostics& diagnostics) {
    // Every preset makes sense, so the user set one of the parameters that are to blame.
    const auto refuse = [&](std::initializer_list<std::string_view> blamed, std::string reason,
                            std::string_view remedy) {
        const auto* const name = std::ranges::find_if(blamed, [&](std::string_view n) { return places.contains(n); });
        diagnostics.error(name == blamed.end() ? Location{} : places.find(*name)->second, std::move(reason),
                          advice(semantics, remedy));
    };
    const auto require_old_values = [&](bool uses, std::string_view name) {
        if (uses && semantics.reset_ava == Semantics::OldValues::none) {
            refuse({name, "reset_AVa"}, fmt::format("{} uses AVa, which is not kept with reset_AVa = none", name),
                   "reset_AVa = AV + I");
        }
    };
    require_old_values(semantics.en_cond.mentions(Op::guard_on_ava), "en_cond");
    require_old_values(semantics.assigns_from_old, "next_AV");
    require_old_values(semantics.renews_old, "next_AVa");
    if (semantics.en_states.mentions(Op::csa) &&
        !reached_from({Op::cs, Op::entered, Op::exited, Op::moved}, semantics).contains(Op::csa)) {
        refuse({"en_states", "reset_CSa", "next_CSa"}, "en_states reads CSa, which is always empty", "reset_CSa = CS");
    }
    if (semantics.several_inputs && semantics.refuses_unused) {
        refuse({"inputs", "unused_input"},
               "inputs = several collects inputs before it is known whether they are used, so none can be refused",
               "unused_input = accept");
    }
    if (semantics.drops_unheard && !semantics.ie.is_queue() && !semantics.ia.is_queue()) {
        refuse({"unheard", "reset_IE", "next_IE", "reset_Ia", "next_Ia"},
               "unheard = drop takes the head of a queue, and neither IE nor Ia has '++' in its equations",
               "unheard = keep");
    }
    diagnostics.throw_if_errors();
}

void require_sense(const Chart& chart, Diagnostics& diagnostics) {
    ChartJudge(chart, diagnostics).run();
    diagnostics.throw_if_errors();
}

}  // namespace lockstep::machine
