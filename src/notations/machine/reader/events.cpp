#include "notations/machine/reader/events.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {
namespace {

void report_unknown(Expansion& expansion, const Frame& frame, const data::Name& name) {
    std::vector<std::string> known;
    for (const Frame* at = &frame; at != nullptr; at = at->outer) {
        std::ranges::transform(at->events, std::back_inserter(known), [](const auto& entry) { return entry.first; });
    }
    const bool is_prefix =
        std::ranges::any_of(known, [&](const std::string& other) { return other.starts_with(name.text + "."); });
    expansion.diagnostics.error(name.location, "unknown event " + in_quotes(name.text),
                                is_prefix ? "only a trigger under 'matching = prefix' may name the start of an event"
                                : frame.scope.knows(name.text)
                                    ? "it is a value or a state; a condition is written after 'when'"
                                    : suggestion(name.text, known, "declare it with 'input', 'output' or 'internal'"));
}

}  // namespace

void declare_events(Expansion& expansion, Frame& frame, const data::Name& name, Event::Role role, Family family,
                    std::optional<std::size_t> sets) {
    std::vector<Event>& events = expansion.chart.events;
    expansion.require_room(family.indices.size(), Expansion::max_indices, "indices on one event", name.location);
    std::size_t count = 1;
    for (const data::TypePtr& index : family.indices) {
        expansion.require_room(events.size() + (count *= index->size()), Chart::max_labels, "events", name.location);
    }
    expansion.grow(count * (1 + family.indices.size() + family.data.size()), name.location);
    if (name.text == react_label && expansion.chart.semantics.several_inputs) {
        expansion.diagnostics.error(name.location, "the name " + in_quotes(name.text) + " is reserved",
                                    "with 'inputs = several' it is the input that starts a macro-step");
    }
    family.location = name.location;
    note_member(role == Event::Role::internal ? Location() : name.location, label_group);
    family.first = events.size();
    if (const auto [entry, is_new] = frame.events.try_emplace(name.text, family); !is_new) {
        const Location& first = entry->second.location;
        expansion.diagnostics.error(name.location, "a second event is named " + in_quotes(name.text),
                                    fmt::format("the first is at {}:{}", first.source->name(), first.position().line));
        return;
    }
    for (const data::Cells& tuple : data::all_tuples(family.indices)) {
        Event& event = events.emplace_back(Event{name.text, name.location, role, {}, family.data, sets});
        std::ranges::transform(family.indices, tuple, std::back_inserter(event.indices), data::constant);
        if (sets) {
            *sets += family.data.front()->width();
        }
    }
}

EventId add_private_event(Expansion& expansion, std::string name, const Location& location) {
    std::vector<Event>& events = expansion.chart.events;
    events.push_back({.name = std::move(name), .location = location});
    expansion.require_room(events.size(), Chart::max_labels, "events", location);
    return events.size() - 1;
}

const Family* find_family(const Frame& frame, const std::string& name) {
    const auto found = frame.events.find(name);
    return found != frame.events.end() ? &found->second
           : frame.outer != nullptr    ? find_family(*frame.outer, name)
                                       : nullptr;
}

const Family* family_of(Expansion& expansion, const Frame& frame, const syntax::EventUse& use) {
    const Family* family = find_family(frame, use.name.text);
    note_use(use.name.location, family == nullptr ? Location() : family->location);
    const std::string name = in_quotes(use.name.text);
    const char* const hint = "indices are written in square brackets and data in round ones, as they are declared";
    if (family == nullptr) {
        report_unknown(expansion, frame, use.name);
    } else if (use.indices.size() > family->indices.size()) {
        expansion.diagnostics.error(use.location,
                                    fmt::format("{} has {} {}, not {}", name, family->indices.size(),
                                                family->indices.size() == 1 ? "index" : "indices", use.indices.size()),
                                    hint);
    } else if (use.arguments && use.arguments->size() != family->data.size()) {
        expansion.diagnostics.error(
            use.location,
            fmt::format("{} carries {}, not {}", name, counted(family->data.size(), "value"), use.arguments->size()),
            hint);
    } else {
        return family;
    }
    return nullptr;
}

std::vector<const Family*> families_of(Expansion& expansion, const Frame& frame, const syntax::EventUse& use) {
    std::vector<const Family*> all;
    if (expansion.chart.semantics.matches_prefixes && use.indices.empty() && !use.arguments) {
        const std::string prefix = use.name.text + ".";
        for (const Frame* at = &frame; at != nullptr; at = at->outer) {
            for (auto entry = at->events.lower_bound(prefix);
                 entry != at->events.end() && entry->first.starts_with(prefix); ++entry) {
                if (find_family(frame, entry->first) == &entry->second) {
                    note_use(use.name.location, entry->second.location);
                    all.push_back(&entry->second);
                }
            }
        }
    }
    if (all.empty() || find_family(frame, use.name.text) != nullptr) {
        all.push_back(family_of(expansion, frame, use));
        std::erase(all, nullptr);
    }
    std::ranges::sort(all, {}, &Family::first);
    return all;
}

EventId member_of(const Family& family, const data::Cells& indices) {
    std::size_t place = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        place = place * family.indices[i]->size() + static_cast<std::size_t>(indices[i] - family.indices[i]->low);
    }
    return family.first + place;
}

std::vector<EventId> events_of(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                               const syntax::EventUse& use) {
    std::vector<EventId> all;
    for (const Family* family : families_of(expansion, frame, use)) {
        std::vector<data::TypePtr> ranges = family->indices;
        for (std::size_t i = 0; i < use.indices.size(); ++i) {
            if (is_wildcard(use.indices[i])) {
                continue;
            }
            const data::Expr index = scope.constant_of(use.indices[i], ranges[i], "this index", expansion.diagnostics);
            if (!index.type) {
                return {};
            }
            ranges[i] = data::integer_type(index.value, index.value);
        }
        std::ranges::transform(data::all_tuples(ranges), std::back_inserter(all),
                               [&](const data::Cells& tuple) { return member_of(*family, tuple); });
    }
    expansion.grow(all.size(), use.location);
    return all;
}

bool is_wildcard(const data::Expr& syntax) { return syntax.op == data::Op::name && syntax.name == "_"; }

}  // namespace lockstep::machine
