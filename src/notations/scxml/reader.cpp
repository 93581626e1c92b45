#include "notations/scxml/reader.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "data/terms.hpp"
#include "logic/property_parser.hpp"
#include "logic/unknowns/flags.hpp"
#include "notations/machine/semantics_parser.hpp"
#include "notations/scxml/declarations.hpp"
#include "notations/scxml/grammar.hpp"
#include "notations/scxml/transitions.hpp"

namespace lockstep::scxml {
namespace {

using machine::Chart;
using machine::Kind;
using machine::State;
using machine::StateId;

bool has_guess(const Actions& actions) {
    bool found = false;
    for_each_action(actions, [&](const machine::Action& action) { found = found || action.condition.surely; });
    return found;
}

/// Whether entering the root may meet an unknown condition.
bool guesses_at_start(const Chart& chart) {
    std::set<StateId> entered;
    for (std::vector<StateId> open{0}; !open.empty();) {
        checkpoint();
        const StateId id = open.back();
        open.pop_back();
        const State& state = chart.states[id];
        if (!entered.insert(id).second) {
            continue;
        }
        if (has_guess(state.entry) || has_guess(state.initial_actions)) {
            return true;
        }
        const std::vector<StateId>& children = chart.states[is_history(state.kind) ? state.parent : id].children;
        if (!state.initial.empty()) {
            std::ranges::copy(state.initial, std::back_inserter(open));
        } else {
            open.insert(open.end(), children.begin(),
                        is_exclusive(state.kind) && !children.empty() ? children.begin() + 1 : children.end());
        }
        open.push_back(state.parent);
    }
    return false;
}

class Reader {
  public:
    Reader(const Element& root, const notations::Settings& settings, Chart& chart, Diagnostics& diagnostics)
        : root_(root),
          chart_(chart),
          diagnostics_(diagnostics),
          outline_(root, chart, diagnostics),
          // A replay searches no states, so their width costs nothing.
          variables_(settings.labels.empty() ? std::numeric_limits<std::int32_t>::max() : max_safe_integer),
          events_(root, chart.semantics.matches_prefixes, settings.labels),
          content_(outline_, variables_, events_, diagnostics) {
        declare_variables(root, settings, variables_, lasting_);
        given_ = given_values(root, settings, variables_);
    }

    void read() {
        const Attribute* binding = root_.find("binding");
        binds_late_ = binding != nullptr && binding->value == "late";
        if (binding != nullptr && !binds_late_ && binding->value != "early") {
            throw InputError(binding->location, in_quotes(binding->value) + " is no binding", "choose early or late");
        }
        declare_events();
        while (translate()) {
        }
        for (StateId id = 0; id < outline_.size(); ++id) {
            read_our_events(id);
            read_properties(outline_.element(id));
        }
        diagnostics_.throw_if_errors();
        if (guesses_at_start(chart_)) {
            add_starting_state();
        }
        outline_.publish(chart_);
        variables_.publish(chart_, diagnostics_);
        content_.abstractions.report(diagnostics_);
        events_.report(diagnostics_);
    }

  private:
    void declare_events() {
        for (StateId id = 0; id < outline_.size(); ++id) {
            for (const Element* transition : outline_.element(id).all("transition")) {
                for (const Text& word :
                     reads_event_name(*transition) ? transition->words("event") : std::vector<Text>()) {
                    events_.tell_apart(plain_descriptor(word.value));
                }
            }
            for (const Element* invoke : outline_.element(id).all("invoke")) {
                const Attribute* given = invoke->find("id");
                const std::string name =
                    fmt::format("done.invoke.{}", given != nullptr ? given->value : chart_.states[id].name + ".other");
                events_.add_invocation(is_event_name(name) ? name : "done.invoke.other", id, invoke->location);
            }
        }
    }

    /// One round. Returns whether it has learnt of values or events for which there was no room.
    bool translate() {
        events_.start_round(chart_);
        content_.start_round(chart_);
        content_.abstractions = lasting_;
        variables_.start_round();
        Actions start;
        for (StateId id = 0; id < (binds_late_ ? 1 : outline_.size()); ++id) {
            append(start, initialise(id));
        }
        for (const Element* script : root_.all("script")) {
            append(start, content_.script(*script));
        }
        variables_.lay_out(chart_);
        for (StateId id = 0; id < outline_.size(); ++id) {
            translate_state(id);
        }
        append(start, std::move(chart_.states[0].initial_actions));
        chart_.states[0].initial_actions = std::move(start);
        add_transitions(chart_, outline_, events_, content_, diagnostics_);
        diagnostics_.throw_if_errors();

        const bool has_events = events_.end_round();
        const bool has_timers = content_.end_round();
        return variables_.end_round() || has_events || has_timers;
    }

    Actions initialise(StateId id) {
        Actions actions;
        for (const Element* model : outline_.element(id).all("datamodel")) {
            for (const Element* data : model->all("data")) {
                const auto given = given_.find(data->find("id")->value);
                append(actions, content_.initialise(*data, given == given_.end() ? nullptr : &given->second));
            }
        }
        return actions;
    }

    void translate_state(StateId id) {
        checkpoint();
        const Element& element = outline_.element(id);
        State& state = chart_.states[id];
        const Element* first = outline_.default_transition(id);
        state.initial_actions = first == nullptr ? Actions() : content_.block(*first);
        state.entry.clear();
        state.exit.clear();
        if (binds_late_ && id > 0 && !element.all("datamodel").empty()) {
            const std::string flag = state.name + " has its data";
            Actions actions = initialise(id);
            append(actions, content_.set_flag(flag, true, element.location));
            add_if(state.entry, {data::negated(content_.flag(flag))}, std::move(actions), {}, element.location);
        }
        for (const Element& child : element.children) {
            if (child.is("onentry")) {
                append(state.entry, content_.block(child, &element));
            } else if (child.is("onexit")) {
                append(state.exit, content_.block(child));
            }
        }
        for (const Element* invoke : element.all("invoke")) {
            append(state.entry, content_.invoke(*invoke));
        }
        if (state.kind == Kind::final) {
            finish(id);
        }
    }

    void finish(StateId id) {
        State& state = chart_.states[id];
        const Location& at = state.location;
        if (state.parent == 0) {
            // The session ends: its last state is left, and its delayed sends are dropped.
            append(state.entry, std::exchange(state.exit, {}));
            append(state.entry, content_.stop_timers(at));
            return;
        }
        for (const Element* data : outline_.element(id).all("donedata")) {
            append(state.entry, content_.with_data(*data, {}));
        }
        if (!chart_.semantics.completes_by_event) {
            return;
        }
        const State& parent = chart_.states[state.parent];
        const State& grandparent = chart_.states[parent.parent];
        append(state.entry, content_.raise("done.state." + parent.name, at));
        if (grandparent.kind > Kind::compound) {
            add_if(state.entry, {chart_.finished(parent.parent)}, content_.raise("done.state." + grandparent.name, at),
                   {}, at);
        }
    }

    void read_our_events(StateId id) {
        const Element& element = outline_.element(id);
        State& state = chart_.states[id];
        for (const Text& word : element.words("defer", Namespace::ours)) {
            std::ranges::copy(events_.matching(plain_descriptor(word.value)),
                              std::inserter(state.deferred, state.deferred.end()));
        }
        const std::vector<Text> words = element.words("events", Namespace::ours);
        if (words.empty() ? state.kind == Kind::rendezvous
                          : state.kind != Kind::sync && state.kind != Kind::rendezvous) {
            diagnostics_.error(element.location,
                               words.empty() ? "a rendezvous needs events" : "this state's operator takes no events",
                               "lockstep:events goes with the operators sync and rendezvous");
        }
        for (const Text& word : words) {
            const std::vector<machine::EventId> matched = events_.matching(plain_descriptor(word.value));
            state.events.insert(matched.begin(), matched.end());
            if (matched.empty()) {
                diagnostics_.error(word.location, "the chart has no event " + in_quotes(word.value),
                                   "name events that its transitions take");
            }
        }
    }

    void read_properties(const Element& element) {
        if (const Attribute* text = element.ours("properties")) {
            std::ranges::move(logic::parse_property_file(text->as_source().source, diagnostics_),
                              std::back_inserter(chart_.properties));
        }
        for (const Element& child : element.children) {
            if (child.space != Namespace::ours) {
                continue;
            }
            chart_.properties.push_back(logic::parse_lone_property(child.text.as_source().source, diagnostics_));
            if (const Attribute* name = child.find("name")) {
                const auto is_in_word = [](char c) {
                    return absl::ascii_isalnum(c) || c == '_' || !absl::ascii_isascii(c);
                };
                if (name->value.empty() || !std::ranges::all_of(name->value, is_in_word)) {
                    diagnostics_.error(name->location, in_quotes(name->value) + " is no name for a property",
                                       "a name has letters, digits and underscores");
                }
                chart_.properties.back().name = printable(name->value);
                chart_.properties.back().location = name->location;
            }
        }
    }

    /// A system has one initial state, so where that would depend on an unknown, another stands before it.
    void add_starting_state() {
        chart_.variables.push_back({std::string(logic::starting_flag), data::boolean_type()});
        data::Expr flag = data::reference(chart_.variables, chart_.variables.size() - 1);
        flag.value = static_cast<data::Value>(chart_.initial.size());
        chart_.initial.push_back(1);

        const StateId id = chart_.states.size();
        State& root = chart_.states[0];
        Actions actions = std::exchange(root.initial_actions, {});
        actions.push_back({.location = root.location, .place = std::move(flag), .values = {data::truth(false)}});
        chart_.transitions.push_back(
            {.location = root.location,
             .source = id,
             .targets = root.initial.empty() ? std::vector{root.children.front()} : root.initial,
             .actions = std::move(actions)});
        root.initial = {id};
        chart_.states.push_back({.name = outline_.unused_name("_starting"), .location = root_.location});
        chart_.link();
    }

    const Element& root_;
    Chart& chart_;
    Diagnostics& diagnostics_;
    Outline outline_;
    Variables variables_;
    Events events_;
    Content content_;
    Abstractions lasting_;  // those that no round finds
    std::map<std::string, Text> given_;
    bool binds_late_ = false;
};

}  // namespace

std::shared_ptr<Chart> read(const std::shared_ptr<const Source>& source, const notations::Settings& settings,
                            Diagnostics& diagnostics) {
    const Element root = parse_xml(source);
    check_grammar(root, diagnostics);
    auto chart = std::make_shared<Chart>();
    const Attribute* name = root.find("name");
    chart->name = printable(
        name != nullptr && !name->value.empty() ? name->value : std::filesystem::path(source->name()).stem().string());
    const Attribute* written = root.ours("semantics");
    chart->semantics = machine::read_semantics(written == nullptr ? Location() : written->as_source(), "SCXML",
                                               settings.semantics, diagnostics);
    Reader(root, settings, *chart, diagnostics).read();
    return chart;
}

}  // namespace lockstep::scxml
