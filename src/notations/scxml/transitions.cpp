#include "notations/scxml/transitions.hpp"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/terms.hpp"
#include "logic/unknowns/flags.hpp"
#include "notations/scxml/grammar.hpp"

namespace lockstep::scxml {
namespace {

using machine::Condition;
using machine::EventId;
using machine::StateId;
using machine::Transition;

Condition both(const Condition& a, const Condition& b) {
    Condition made{data::both(a.holds, b.holds)};
    if ((a.surely || b.surely) && !data::is_false(made.holds)) {
        made.surely = data::both(a.surely.value_or(a.holds), b.surely.value_or(b.holds));
    }
    return made;
}

class TransitionReader {
  public:
    TransitionReader(machine::Chart& chart, const Outline& outline, const Events& events, Content& content,
                     Diagnostics& diagnostics)
        : chart_(chart),
          outline_(outline),
          events_(events),
          content_(content),
          diagnostics_(diagnostics),
          synchronises_(std::ranges::any_of(chart.states, [](const machine::State& state) {
              return state.kind == machine::Kind::sync || state.kind == machine::Kind::rendezvous;
          })) {}

    void read() {
        chart_.transitions.clear();
        const std::vector<const Element*> shared = outline_.element(0).all("transition");
        for (StateId id = 1; id < outline_.size(); ++id) {
            const machine::State& state = chart_.states[id];
            if (is_history(state.kind)) {
                continue;
            }
            for (const Element* element : outline_.element(id).all("transition")) {
                read(*element, outline_of(*element, id));
            }
            // What belongs to the whole chart goes last in each state at the top. Some engines let <scxml> have
            // transitions.
            if (state.parent == 0 && state.kind != machine::Kind::final) {
                for (const Element* element : shared) {
                    Transition outline = outline_of(*element, id);
                    outline.is_local = false;
                    read(*element, outline);
                }
                for (const auto& [event, send] : content_.relays()) {
                    add({.location = send.location, .source = id, .trigger = {.all = {{event}}}, .actions = {send}});
                }
            }
        }
    }

  private:
    Transition outline_of(const Element& element, StateId source) const {
        Transition made{.location = element.location, .source = source, .targets = outline_.targets(element, "target")};
        if (const Attribute* type = element.find("type")) {
            made.is_local = type->value == "internal";
            if (!made.is_local && type->value != "external") {
                diagnostics_.error(type->location, in_quotes(type->value) + " is no type of transition",
                                   "choose internal or external");
            }
        }
        std::int32_t priority = 0;
        if (const Attribute* given = element.ours("priority");
            given != nullptr && !absl::SimpleAtoi(given->value, &priority)) {
            diagnostics_.error(given->location, in_quotes(given->value) + " is no priority", "write an integer");
        }
        made.priority = priority;
        return made;
    }

    /// The state whose completion a descriptor names, where completion is no event.
    std::optional<StateId> completed_by(const std::string& descriptor) const {
        constexpr std::string_view prefix = "done.state.";
        const auto found = descriptor.starts_with(prefix) ? outline_.ids().find(descriptor.substr(prefix.size()))
                                                          : outline_.ids().end();
        return chart_.semantics.completes_by_event || found == outline_.ids().end() ? std::nullopt
                                                                                    : std::optional(found->second);
    }

    /// A transition becomes several where its events must be told apart.
    void read(const Element& element, const Transition& outline) {
        const std::size_t before = chart_.transitions.size();
        const std::vector<Text> descriptors = element.words("event");
        std::set<EventId> matched;
        bool awaits_errors = false;
        for (const Text& word : descriptors) {
            const std::string descriptor = plain_descriptor(word.value);
            awaits_errors = awaits_errors || descriptor.starts_with("error");
            std::ranges::copy(events_.matching(descriptor), std::inserter(matched, matched.end()));
            if (const std::optional<StateId> state = completed_by(descriptor)) {
                add_for({}, element, outline, {chart_.finished(*state)});
            }
        }
        const bool splits = synchronises_ || reads_event_name(element);
        std::vector<EventId> together;
        for (const EventId event : matched) {
            const Events::Facts& facts = events_.facts(event);
            if (!splits && facts.invokers.empty()) {
                together.push_back(event);
                continue;
            }
            content_.evaluator.event_name = facts.stands_for_others || !facts.invokers.empty()
                                                ? just(Sort::unknown)
                                                : just(Sort::string, facts.name);
            add_for({event}, element, outline, arrival_of(facts));
            content_.evaluator.event_name = just(Sort::unknown);
        }
        if (!together.empty() || descriptors.empty()) {
            add_for(together, element, outline, {});
        } else if (chart_.transitions.size() == before && !awaits_errors) {
            add({.location = element.location,
                 .source = outline.source,
                 .guard = {data::truth(false)}});  // to be warned of
        }
    }

    static Condition arrival_of(const Events::Facts& facts) {
        std::vector<data::Expr> active(facts.invokers.size());
        std::ranges::transform(facts.invokers, active.begin(), [](StateId state) {
            return data::typed(data::Op::active, data::boolean_type(), {}, {}, static_cast<data::Value>(state));
        });
        return active.empty() ? Condition{} : Condition{data::any_of(std::move(active)), data::truth(false)};
    }

    void add_for(const std::vector<EventId>& events, const Element& element, Transition made, const Condition& also) {
        if (events.size() == 1) {
            made.trigger.all = {{events.front()}};
        } else {
            made.trigger.any = events;
        }
        made.guard = also;
        if (const Attribute* condition = element.find("cond");
            condition != nullptr && !trimmed(condition->value).empty()) {
            const Content::Guard guard = content_.guard(*condition);
            made.guard = both(also, guard.holds);
            if (!data::is_false(guard.fails.holds)) {
                add_failure(made, both(also, guard.fails), condition->location);
            }
        }
        made.actions = content_.block(element);
        add(std::move(made));
    }

    /// A guard that throws raises an error while the selection goes on, which no transition can do.
    void add_failure(const Transition& failing, const Condition& fails, const Location& location) {
        Actions actions = content_.raise(execution_error, location);
        append(actions, content_.lose_track(location));
        add({.location = failing.location,
             .source = failing.source,
             .trigger = failing.trigger,
             .guard = both({data::negated(content_.flag(std::string(logic::lost_flag)))}, fails),
             .priority = failing.priority,
             .actions = std::move(actions)});
    }

    void add(Transition transition) {
        checkpoint();
        if (chart_.transitions.size() == machine::Chart::max_transitions) {
            throw InputError(
                transition.location,
                fmt::format("the chart has more than {} transitions", format_count(chart_.transitions.size())),
                "one that reads '_event.name' counts once for each of its events");
        }
        chart_.transitions.push_back(std::move(transition));
    }

    machine::Chart& chart_;
    const Outline& outline_;
    const Events& events_;
    Content& content_;
    Diagnostics& diagnostics_;
    bool synchronises_;
};

}  // namespace

bool reads_event_name(const Element& transition) {
    bool reads = false;
    const auto look = [&](const Text& code) {
        reads = reads || (absl::StrContains(code.value, "_event") && absl::StrContains(code.value, "name"));
    };
    for_each_element(transition, [&](const Element& element) {
        look(element.text);
        std::ranges::for_each(element.attributes, look);
    });
    return reads;
}

void add_transitions(machine::Chart& chart, const Outline& outline, const Events& events, Content& content,
                     Diagnostics& diagnostics) {
    TransitionReader(chart, outline, events, content, diagnostics).read();
}

}  // namespace lockstep::scxml
