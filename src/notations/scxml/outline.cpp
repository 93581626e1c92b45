#include "notations/scxml/outline.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"

namespace lockstep::scxml {
namespace {

using machine::Kind;
using machine::StateId;

bool is_state(const Element& element) { return element.is("state") || element.is("parallel") || element.is("final"); }

Kind chosen_kind(const Attribute& attribute, const std::map<std::string, Kind>& kinds, const std::string& what) {
    if (const auto found = kinds.find(attribute.value); found != kinds.end()) {
        return found->second;
    }
    std::vector<std::string> names(kinds.size());
    std::ranges::transform(kinds, names.begin(), [](const auto& entry) { return entry.first; });
    throw InputError(attribute.location, fmt::format("{} is no {}", in_quotes(attribute.value), what),
                     suggestion(attribute.value, names, "choose " + listed(names, "or")));
}

Kind kind_of(const Element& element) {
    if (element.is("history")) {
        const Attribute* type = element.find("type");
        return type == nullptr ? Kind::shallow_history
                               : chosen_kind(*type, {{"shallow", Kind::shallow_history}, {"deep", Kind::deep_history}},
                                             "type of history");
    }
    if (const Attribute* op = element.ours("operator")) {
        return chosen_kind(*op,
                           {{"parallel", Kind::parallel},
                            {"simultaneous", Kind::simultaneous},
                            {"independent", Kind::independent},
                            {"ordered", Kind::ordered},
                            {"cascade", Kind::cascade},
                            {"interleave", Kind::interleave},
                            {"alternate", Kind::alternate},
                            {"sync", Kind::sync},
                            {"rendezvous", Kind::rendezvous},
                            {"sequence", Kind::sequence},
                            {"choice", Kind::choice},
                            {"interrupt", Kind::interrupt}},
                           "operator");
    }
    if (!element.is("scxml") && std::ranges::none_of(element.children, is_state)) {
        return element.is("final") ? Kind::final : Kind::basic;
    }
    return element.is("parallel") ? Kind::parallel : Kind::compound;
}

/// The id as one word of a property.
std::string as_word(std::string id) {
    std::ranges::replace_if(id, [](char c) { return absl::ascii_isascii(c) && !absl::ascii_isalnum(c); }, '_');
    return absl::ascii_isdigit(id.front()) ? "_" + id : id;
}

}  // namespace

Outline::Outline(const Element& root, machine::Chart& chart, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    add(root, 0, chart);
    if (size() == 1) {
        diagnostics.error(root.location, "the chart has no state", "add one, as in <state id=\"idle\"/>");
    }
    chart.link();
    for (StateId id = 0; id < size(); ++id) {
        machine::State& state = chart.states[id];
        if (id > 0 && state.name.empty()) {
            state.name = unused_name(fmt::format("_{}{}", element(id).name, id));
        }
        set_initial(id, state);
    }
    diagnostics.throw_if_errors();
}

void Outline::add(const Element& element, StateId parent, machine::Chart& chart) {
    checkpoint();
    const StateId id = size();
    if (id == machine::Chart::max_states) {
        throw InputError(element.location, fmt::format("the chart has more than {} states", format_count(id)),
                         "that is the limit");
    }
    elements_.push_back(&element);
    chart.states.push_back({.location = element.location, .kind = kind_of(element), .parent = parent});
    if (const Attribute* written = element.find("id")) {
        const std::string name(trimmed(written->value));
        chart.states[id].name = name;
        chart.states[id].location = written->location;
        if (name.empty() || printable(name) != name) {
            diagnostics_.error(written->location, in_quotes(name) + " is no id for a state", "an id is one word");
        } else if (const auto [first, is_new] = ids_.try_emplace(name, id); !is_new) {
            diagnostics_.error(
                written->location, "a second state has the id " + in_quotes(name),
                fmt::format("the first is at line {}", elements_[first->second]->location.position().line));
        }
    }
    for (const Element& child : element.children) {
        if (is_state(child) || child.is("history")) {
            add(child, id, chart);
        }
    }
}

void Outline::set_initial(StateId id, machine::State& state) {
    const Element& own = element(id);
    const std::vector<const Element*> initials = own.all("initial");
    state.initial = targets(own, "initial");
    if (initials.size() + (state.initial.empty() ? 0 : 1) > 1) {
        diagnostics_.error(initials.back()->location, "the state is told twice where to start",
                           "give it either the attribute 'initial' or one <initial>");
    }
    const Element* holder = own.is("history") ? &own : initials.empty() ? nullptr : initials.front();
    if (const Element* transition = default_transition(id)) {
        state.initial = targets(*transition, "target");
        if (holder->all("transition").size() > 1 || transition->words("target").empty() ||
            !transition->words("event").empty() || !transition->words("cond").empty()) {
            diagnostics_.error(transition->location,
                               fmt::format("<{}> needs one transition, with a target", holder->name),
                               "it can have neither an event nor a condition");
        }
    }
    if (!state.initial.empty() && !is_exclusive(state.kind) && !is_history(state.kind)) {
        diagnostics_.error(own.location, in_quotes(state.name) + " cannot have an initial state",
                           "that is for a state of whose children one is active");
    }
}

const Element* Outline::default_transition(StateId state) const {
    const Element& own = element(state);
    const std::vector<const Element*> holders = own.is("history") ? std::vector{&own} : own.all("initial");
    const std::vector<const Element*> transitions = holders.empty() ? holders : holders.front()->all("transition");
    return transitions.empty() ? nullptr : transitions.front();
}

std::vector<StateId> Outline::targets(const Element& element, std::string_view attribute) const {
    std::vector<StateId> found;
    for (const Text& word : element.words(attribute)) {
        checkpoint();
        if (const auto entry = ids_.find(word.value); entry != ids_.end()) {
            if (std::ranges::count(found, entry->second) == 0) {
                found.push_back(entry->second);
            }
        } else if (!diagnostics_.full()) {
            std::vector<std::string> names(ids_.size());
            std::ranges::transform(ids_, names.begin(), [](const auto& one) { return one.first; });
            diagnostics_.error(word.location, "no state has the id " + in_quotes(word.value),
                               suggestion(word.value, names, "name states by their ids, with spaces between them"));
        }
    }
    return found;
}

std::string Outline::unused_name(std::string wanted) const {
    while (ids_.contains(wanted)) {
        wanted += '_';
    }
    return wanted;
}

void Outline::publish(machine::Chart& chart) const {
    for (const auto& [name, id] : ids_) {
        chart.scope.add(
            name, {.location = chart.states[id].location,
                   .value = data::typed(data::Op::active, data::boolean_type(), {}, {}, static_cast<data::Value>(id))});
    }
    for (const auto& [name, id] : ids_) {
        if (as_word(name) != name) {
            chart.scope.add_shortcut(as_word(name), chart.scope.find(name));
        }
    }
}

}  // namespace lockstep::scxml
