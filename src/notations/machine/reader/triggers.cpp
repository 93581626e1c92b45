#include "notations/machine/reader/triggers.hpp"

#include <algorithm>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "notations/machine/reader/events.hpp"

namespace lockstep::machine {
namespace {

using data::Expr;
using data::Op;
using data::Scope;
using syntax::EventUse;

void sort_and_merge(std::vector<EventId>& events) {
    std::ranges::sort(events);
    events.erase(std::unique(events.begin(), events.end()), events.end());
}

class Matcher {
  public:
    using Visit = std::function<void(const Match&, const Scope&)>;

    Matcher(Expansion& expansion, const Frame& frame, const syntax::Behaviour& transition, const Visit& visit)
        : expansion_(expansion), frame_(frame), transition_(transition), visit_(visit) {}

    /// Goes on from index number `index` of event number `term`, and gives each new name in an index its values.
    void bind_indices(std::size_t term, std::size_t index, const Scope& scope, Match match) {
        for (; term < transition_.events.size(); ++term, index = 0) {
            const EventUse& use = transition_.events[term];
            const Family* family = find_family(frame_, use.name.text);
            const std::size_t count = family == nullptr ? 0 : std::min(use.indices.size(), family->indices.size());
            for (; index < count && !use.is_negated; ++index) {
                const Expr& written = use.indices[index];
                const data::TypePtr& type = family->indices[index];
                if (!is_new_name(written, *type, scope)) {
                    continue;
                }
                note_declaration(written.location, SymbolKind::parameter, [&] { return type->name; });
                match.bound.push_back({written.name, written.location});
                for (data::Value value = type->low; value <= type->high && goes_on(value == type->low); ++value) {
                    Scope inside(&scope);
                    inside.add(written.name, {.location = written.location, .value = exact(type, value)});
                    bind_indices(term, index + 1, inside, match);
                }
                return;
            }
        }
        if (transition_.takes_any || is_lone_prefix()) {
            take_any(scope, std::move(match));
        } else {
            take_all(0, scope, std::move(match));
        }
    }

  private:
    bool goes_on(bool is_first) {
        expansion_.grow(1, transition_.location);
        return is_first || !expansion_.diagnostics.has_errors();
    }

    /// A shortcut to a state or a variable elsewhere does not count, so that adding one cannot change a trigger.
    bool is_new_name(const Expr& written, const data::Type& type, const Scope& scope) const {
        if (written.op != Op::name || !written.operands.empty() || is_wildcard(written) ||
            std::ranges::count(type.names, written.name) > 0) {
            return false;
        }
        for (const Frame* at = &frame_; at != nullptr; at = at->outer) {
            if (at->members.contains(written.name)) {
                return false;
            }
        }
        const data::Meaning* meaning = scope.find(written.name);
        return meaning == nullptr || meaning->kind == data::Meaning::Kind::ambiguous ||
               meaning->kind == data::Meaning::Kind::family || meaning->value.op == Op::variable ||
               meaning->value.op == Op::active;
    }

    bool is_lone_prefix() {
        return transition_.events.size() == 1 && !transition_.events.front().is_negated &&
               families_of(expansion_, frame_, transition_.events.front()).size() > 1;
    }

    Trigger::Pattern pattern_of(EventId event) const {
        Trigger::Pattern pattern{event, std::vector<data::Value>(expansion_.chart.events[event].data.size())};
        std::ranges::generate(pattern.locals, Scope::fresh_local);
        return pattern;
    }

    void take_any(const Scope& scope, Match match) {
        std::vector<EventId>& any = match.trigger.any;
        for (const EventUse& use : transition_.events) {
            if (use.is_negated || use.arguments) {
                expansion_.diagnostics.error(
                    use.location,
                    std::string(use.is_negated ? "'not' is" : "data are") + " not supported in a trigger with 'or'",
                    "write a transition for each alternative");
                return;
            }
            std::ranges::copy(events_of(expansion_, frame_, scope, use), std::back_inserter(any));
        }
        sort_and_merge(any);
        if (any.size() == 1) {
            match.trigger.all = {pattern_of(any.front())};
            any.clear();
        }
        visit_(match, scope);
    }

    void take_all(std::size_t term, const Scope& scope, Match match) {
        if (term == transition_.events.size()) {
            sort_and_merge(match.trigger.none);
            return visit_(match, scope);
        }
        const EventUse& use = transition_.events[term];
        const std::vector<EventId> events = events_of(expansion_, frame_, scope, use);
        if (use.is_negated) {
            if (use.arguments) {
                expansion_.diagnostics.error(use.location, "an event that is absent has no data",
                                             "leave out the round brackets");
            }
            std::ranges::copy(events, std::back_inserter(match.trigger.none));
            return take_all(term + 1, scope, std::move(match));
        }
        for (std::size_t i = 0; i < events.size() && goes_on(i == 0); ++i) {
            Scope inside(&scope);
            Match longer = match;
            longer.trigger.all.push_back(pattern_of(events[i]));
            if (use.arguments) {
                bind_data(use, inside, longer);
            }
            take_all(term + 1, inside, std::move(longer));
        }
    }

    void bind_data(const EventUse& use, Scope& scope, Match& match) {
        const Trigger::Pattern& pattern = match.trigger.all.back();
        const std::string role = "the event " + in_quotes(use.name.text);
        for (std::size_t i = 0; i < pattern.locals.size(); ++i) {
            const Expr& written = (*use.arguments)[i];
            const data::TypePtr& type = expansion_.chart.events[pattern.event].data[i];
            Expr datum = data::typed(Op::local, type, {}, written.location, pattern.locals[i]);
            if (is_new_name(written, *type, scope)) {
                datum.name = written.name;
                note_declaration(written.location, SymbolKind::parameter, [&] { return type->name; });
                scope.add(written.name, {.location = written.location, .value = std::move(datum)});
                match.bound.push_back({written.name, written.location});
            } else if (!is_wildcard(written)) {
                // A calculation that leaves the range is no error here: it equals no datum.
                Expr wanted = type->is_integer() && written.op != Op::constant
                                  ? expansion_.checked_number(scope, written, role)
                                  : expansion_.checked(scope, written, type, role);
                match.tests.push_back(data::operation(Op::equal, {std::move(datum), std::move(wanted)}));
                match.tests.back().location = written.location;
            }
        }
    }

    Expansion& expansion_;
    const Frame& frame_;
    const syntax::Behaviour& transition_;
    const Visit& visit_;
};

}  // namespace

void expand_trigger(Expansion& expansion, const Frame& frame, const Scope& scope, const syntax::Behaviour& transition,
                    const Matcher::Visit& visit) {
    Matcher(expansion, frame, transition, visit).bind_indices(0, 0, scope, {});
}

}  // namespace lockstep::machine
