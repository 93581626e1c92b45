#include "notations/machine/reader/behaviour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/skim.hpp"
#include "data/terms.hpp"
#include "notations/machine/reader/actions.hpp"
#include "notations/machine/reader/events.hpp"
#include "notations/machine/reader/triggers.hpp"

namespace lockstep::machine {
namespace {

using data::Expr;
using data::Op;
using data::Scope;
using syntax::Behaviour;

constexpr data::Value max_delay = data::Value{1000} * 60 * 60 * 24 * 366;

std::vector<StateId> targets_of(const std::vector<Expr>& paths, const Scope& scope, Diagnostics& diagnostics) {
    std::vector<StateId> targets;
    for (Expr path : paths) {
        const Expr* first = &path;
        while (!first->operands.empty()) {
            first = &first->operands.front();
        }
        if (!scope.knows(first->name)) {
            diagnostics.error(first->location, "unknown state " + in_quotes(first->name),
                              suggestion(first->name, scope.names(), "declare it with 'state'"));
            continue;
        }
        scope.check(path, diagnostics);
        if (path.op == Op::active) {
            targets.push_back(path.value);
        } else if (path.type) {
            diagnostics.error(path.location, in_quotes(path.location.text()) + " is not a state",
                              "if a state has this name too, put the name of its parent in front");
        }
    }
    return targets;
}

/// A body is checked where it is called, which may be nowhere.
void skim_functions(const Origin& origin) {
    for (const auto& member : origin.body->declarations) {
        const auto* declaration = std::get_if<data::Declaration>(&member);
        if (declaration != nullptr && declaration->kind == data::Declaration::Kind::function) {
            data::skim(*origin.frame->scope.find_within(declaration->name.text)->function);
        }
    }
}

class Behaviours {
  public:
    explicit Behaviours(Expansion& expansion)
        : expansion_(expansion), chart_(expansion.chart), diagnostics_(expansion.diagnostics) {}

    void run() {
        std::set<const syntax::Body*> seen;
        for (id_ = 0; id_ < chart_.states.size(); ++id_) {
            const Origin& origin = expansion_.origins[id_];
            if (origin.syntax != nullptr) {
                add_head(*origin.syntax, *origin.head_frame);
            }
            if (seen.insert(origin.body).second || !diagnostics_.has_errors()) {
                add_body(origin);
            }
        }
        for (const auto& [source, event] : std::views::reverse(completions_)) {
            raise_when_finished(source, event);
        }
        if (is_logging_symbols()) {
            std::ranges::for_each(expansion_.origins, skim_functions);
        }
    }

  private:
    State& state() { return chart_.states[id_]; }

    void add_head(const syntax::State& written, const Frame& frame) {
        for (const syntax::EventUse& use : written.events) {
            const std::vector<EventId> events = events_of(expansion_, frame, frame.scope, use);
            state().events.insert(events.begin(), events.end());
        }
        if (!written.targets.empty()) {
            state().initial = targets_of(written.targets, frame.scope, diagnostics_);
        }
    }

    void add_body(const Origin& origin) {
        frame_ = origin.frame;
        first_timer_ = chart_.timers.size();
        add_all(origin.body->behaviours, frame_->scope);
        for (std::size_t timer = first_timer_; timer < chart_.timers.size(); ++timer) {
            const Location& location = chart_.timers[timer].location;
            state().entry.push_back({.kind = Action::Kind::start_timer, .location = location, .subject = timer});
            state().exit.push_back({.kind = Action::Kind::stop_timer, .location = location, .subject = timer});
        }
    }

    void add_all(const std::vector<Behaviour>& behaviours, const Scope& scope) {
        for (const Behaviour& written : behaviours) {
            expansion_.grow(1, written.location);
            switch (written.kind) {
                case Behaviour::Kind::transition:
                    add_transitions(written, scope);
                    break;
                case Behaviour::Kind::entry:
                    expand_actions(expansion_, *frame_, scope, written.actions, state().entry);
                    break;
                case Behaviour::Kind::exit:
                    if (id_ == 0) {
                        diagnostics_.warning(written.location, "these actions never run",
                                             "the top level is never left; move them into a state");
                    }
                    expand_actions(expansion_, *frame_, scope, written.actions, state().exit);
                    break;
                case Behaviour::Kind::defer:
                    for (const syntax::EventUse& use : written.events) {
                        const std::vector<EventId> events = events_of(expansion_, *frame_, scope, use);
                        state().deferred.insert(events.begin(), events.end());
                    }
                    break;
                case Behaviour::Kind::loop:
                    expansion_.repeat(scope, written.counter,
                                      [&](const Scope& inside) { add_all(written.repeated, inside); });
                    break;
            }
        }
    }

    void add_transitions(const Behaviour& written, const Scope& scope) {
        if (id_ == 0) {
            diagnostics_.error(written.location, "a transition must stand in the state that it leaves",
                               "as in 'state Idle { on start goto Busy }'");
        } else if (written.delay) {
            add_transition(written, {.trigger = {.all = {{add_timer(written, scope)}}}}, scope);
        } else if (is_completion(written)) {
            add_transition(written, completion(written), scope);
        } else {
            expand_trigger(expansion_, *frame_, scope, written,
                           [&](const Match& match, const Scope& inside) { add_transition(written, match, inside); });
        }
    }

    void add_transition(const Behaviour& written, const Match& match, const Scope& scope) {
        expansion_.require_room(chart_.transitions.size() + 1, Chart::max_transitions, "transitions", written.location);
        expansion_.grow(match.trigger.all.size() + match.trigger.none.size(), written.location);
        warn_of_unused(written, match);
        Transition transition{.location = written.location, .source = id_, .trigger = match.trigger};
        std::vector<Expr> conditions = match.tests;
        if (written.guard) {
            conditions.push_back(expansion_.checked(scope, *written.guard, data::boolean_type(), "a guard"));
        }
        // A copy whose guard is a false constant may make no sense, as in `when i > 0 goto floor[i - 1]`. It stays,
        // since its trigger counts for `sync`.
        const bool is_void = written.guard && data::is_false(conditions.back());
        Diagnostics unheard;
        transition.targets = targets_of(written.targets, scope, is_void ? unheard : diagnostics_);
        if (is_void) {
            skim_actions(expansion_, *frame_, scope, written.actions);
        } else {
            expand_actions(expansion_, *frame_, scope, written.actions, transition.actions);
        }
        transition.guard.holds = is_void ? conditions.back() : data::operation(Op::conjunction, std::move(conditions));
        if (written.priority) {
            transition.priority = constant_number(*written.priority, scope, "a priority").value_or(0);
        }
        transition.is_local = !transition.targets.empty() && std::ranges::all_of(transition.targets, [&](StateId to) {
            return to != id_ && chart_.contains(id_, to);
        });
        chart_.transitions.push_back(std::move(transition));
    }

    /// It goes by the text, since a copy may have lost a use to its constants.
    void warn_of_unused(const Behaviour& written, const Match& match) {
        if (match.bound.empty() || !warned_.insert(&written).second) {
            return;
        }
        std::multiset<std::string_view> words;
        data::Lexer lexer(written.location, diagnostics_);
        for (data::Token token = lexer.next(); token.kind != data::TokenKind::end; token = lexer.next()) {
            words.insert(token.text);
        }
        for (const data::Name& name : match.bound) {
            if (words.count(name.text) < 2) {
                const std::string hint = suggestion(name.text, frame_->scope.names());
                diagnostics_.warning(
                    name.location, in_quotes(name.text) + " is a new name, so it matches any value, and is never used",
                    hint.empty() ? "write '_' if that is meant" : hint);
            }
        }
    }

    std::optional<data::Value> constant_number(const Expr& written, const Scope& scope, const std::string& role) {
        if (!expansion_.checked_number(scope, written, role).type) {
            return std::nullopt;
        }
        const Expr value = scope.constant_of(written, nullptr, role, diagnostics_);
        return value.type ? std::optional(value.value) : std::nullopt;
    }

    EventId add_timer(const Behaviour& written, const Scope& scope) {
        const auto& [count_syntax, unit] = *written.delay;
        data::Value count = constant_number(count_syntax, scope, "a delay").value_or(1);
        if (count < 1 || count > max_delay / unit) {
            diagnostics_.error(
                count_syntax.location, "a delay is from 1 ms to 366 days",
                count < 1 ? "a transition without a trigger needs no time" : "count the periods instead");
            count = 1;
        }
        const std::size_t number = chart_.timers.size() - first_timer_ + 1;
        const EventId event =
            add_private_event(expansion_, fmt::format("{}.after#{}", state().name, number), written.location);
        chart_.timers.push_back(
            {.event = event, .delay = static_cast<std::uint64_t>(count * unit), .location = written.location});
        return event;
    }

    /// Whether the trigger is `done`, and that is not an event of the model's own.
    bool is_completion(const Behaviour& written) {
        const auto done = std::ranges::find_if(written.events, [](const auto& use) { return use.name.text == "done"; });
        if (done == written.events.end()) {
            return false;
        }
        bool has_finals = false;
        data::for_each_use(chart_.finished(id_), Op::active, [&](const Expr&) { has_finals = true; });
        const bool is_plain =
            written.events.size() == 1 && !done->is_negated && done->indices.empty() && !done->arguments;
        if (find_family(*frame_, "done") != nullptr) {
            if (has_finals && is_plain) {
                diagnostics_.error(done->location,
                                   fmt::format("'done' could be the event, or the end of {}", in_quotes(state().name)),
                                   "rename the event");
            }
            return false;
        }
        if (!is_plain) {
            diagnostics_.error(done->location, "'done' must be the whole trigger",
                               "a guard can ask whether a state has finished, as in 'when finished(Job)'");
        } else if (!has_finals) {
            diagnostics_.error(done->location, in_quotes(state().name) + " never finishes",
                               "give it a final state, as in 'final Done', or declare an event 'done'");
        }
        return true;
    }

    Match completion(const Behaviour& written) {
        if (!chart_.semantics.completes_by_event) {
            Expr finished = chart_.finished(id_);
            expansion_.grow(finished, written.location);
            return {.tests = {std::move(finished)}};
        }
        if (!completions_.contains(id_)) {
            completions_[id_] = add_private_event(expansion_, state().name + ".done#", written.location);
        }
        return {.trigger = {.all = {{completions_[id_]}}}};
    }

    void raise_when_finished(StateId source, EventId event) {
        const Location& location = chart_.events[event].location;
        const Expr finished = chart_.finished(source);
        const Action raise{.kind = Action::Kind::raise, .location = location, .subject = event};
        data::for_each_use(finished, Op::active, [&](const Expr& final) {
            std::vector<Action>& entry = chart_.states[final.value].entry;
            if (chart_.states[source].kind == Kind::compound || finished.op == Op::active) {
                entry.push_back(raise);
                return;
            }
            expansion_.grow(finished, location);
            entry.push_back({.kind = Action::Kind::conditional,
                             .location = location,
                             .condition = {finished},
                             .then_actions = {raise}});
        });
    }

    Expansion& expansion_;
    Chart& chart_;
    Diagnostics& diagnostics_;
    std::map<StateId, EventId> completions_;
    std::set<const Behaviour*> warned_;

    // Of the state at hand
    StateId id_ = 0;
    const Frame* frame_ = nullptr;
    std::size_t first_timer_ = 0;
};

}  // namespace

void expand_behaviour(Expansion& expansion) { Behaviours(expansion).run(); }

}  // namespace lockstep::machine
