#include "generate/scxml/document.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "generate/names.hpp"
#include "generate/scxml/actions.hpp"
#include "generate/scxml/refusals.hpp"
#include "notations/scxml/xml.hpp"

namespace lockstep::generate {
namespace scxml {
namespace {

using machine::Action;
using machine::EventId;
using machine::Kind;
using machine::State;
using machine::StateId;
using machine::Transition;
using Role = machine::Event::Role;

class DocumentWriter {
  public:
    explicit DocumentWriter(const machine::Chart& chart)
        : chart_(chart), vocabulary_(chart), actions_(chart, vocabulary_, out_), outgoing_(chart.states.size()) {
        for (const Transition& transition : chart.transitions) {
            outgoing_[transition.source].push_back(&transition);
        }
        for (std::vector<const Transition*>& some : outgoing_) {
            std::ranges::stable_sort(some, std::greater(), &Transition::priority);
        }
        for (EventId event = 0; event < chart.events.size(); ++event) {
            for (const Vocabulary::Variant& variant : vocabulary_.variants(event)) {
                if (chart.events[event].role != Role::output) {
                    queued_.insert(variant.name);
                }
                if (chart.events[event].role == Role::input) {
                    inputs_.push_back(variant.name);
                }
            }
        }
    }

    const lts::Relabelling& restoration() const { return vocabulary_.restoration(); }

    std::string write(const std::string& name) {
        actions_.start_again();
        const State& root = chart_.states[0];
        const bool is_root_a_state = !root.entry.empty() || !root.initial_actions.empty() || !root.histories.empty() ||
                                     !outgoing_[0].empty() || has_top_final_that_acts();
        out_.add("<!-- {} from the model '{}'. Change the model, not this file. -->", banner_start, name);
        out_.add(R"(<scxml xmlns="{}" xmlns:lockstep="{}")", lockstep::scxml::scxml_namespace,
                 lockstep::scxml::our_namespace);
        out_.add(R"(       version="1.0" datamodel="ecmascript"{}{})", attribute("name", name),
                 is_root_a_state ? "" : attribute("initial", ids_of(root.initial)));
        out_.open(R"(       lockstep:semantics="SCXML, queue_size = {}"{}>)", chart_.semantics.queue_size,
                  attribute("lockstep:inputs", fmt::format("{}", fmt::join(inputs_, " "))));
        if (actions_.has_data()) {
            out_.open("<datamodel>");
            actions_.write_data();
            out_.close("</datamodel>");
        }
        is_root_a_state ? write_state(0) : write_children(0);
        out_.close("</scxml>");
        return out_.take();
    }

  private:
    /// At the top a final state ends the session, and so would run these.
    bool has_top_final_that_acts() const {
        return std::ranges::any_of(chart_.states[0].children,
                                   [&](StateId id) { return is_final(id) && !chart_.states[id].exit.empty(); });
    }

    /// The chart raises its own events of completion, so a final state that SCXML forbids can be a plain one.
    bool is_final(StateId id) const {
        const State& state = chart_.states[id];
        return state.kind == Kind::final && outgoing_[id].empty() && is_exclusive(chart_.states[state.parent].kind);
    }

    std::string ids_of(const std::vector<StateId>& states) const {
        std::vector<std::string> ids(states.size());
        std::ranges::transform(states, ids.begin(), [&](StateId id) { return vocabulary_.state(id); });
        return fmt::format("{}", fmt::join(ids, " "));
    }

    void write_element(std::string_view name, const std::string& attributes, const std::vector<Action>& actions,
                       const data::Substitution& leaves) {
        if (actions.empty()) {
            return out_.add("<{}{}/>", name, attributes);
        }
        out_.open("<{}{}>", name, attributes);
        actions_.write(actions, leaves);
        out_.close(fmt::format("</{}>", name));
    }

    void write_children(StateId id) {
        for (StateId child = id + 1; child < chart_.states[id].end; child = chart_.states[child].end) {
            write_state(child);
        }
    }

    void write_state(StateId id) {
        checkpoint();
        const State& state = chart_.states[id];
        const bool remembers = is_history(state.kind);
        const std::string_view tag = remembers                   ? "history"
                                     : is_final(id)              ? "final"
                                     : is_concurrent(state.kind) ? "parallel"
                                                                 : "state";
        std::string attributes = attribute("id", vocabulary_.state(id));
        if (remembers) {
            attributes += attribute("type", state.kind == Kind::deep_history ? "deep" : "shallow");
        } else if (is_exclusive(state.kind) && state.initial_actions.empty()) {
            attributes += attribute("initial", ids_of(state.initial));
        }
        if (!remembers && state.end == id + 1 && state.entry.empty() && state.exit.empty() && outgoing_[id].empty()) {
            return out_.add("<{}{}/>", tag, attributes);
        }
        out_.open("<{}{}>", tag, attributes);
        const data::Substitution leaves = vocabulary_.leaves();
        if (remembers) {
            write_element("transition", attribute("target", ids_of(state.initial)), state.initial_actions, leaves);
        } else if (!state.initial_actions.empty()) {
            out_.open("<initial>");
            write_element("transition", attribute("target", ids_of(state.initial)), state.initial_actions, leaves);
            out_.close("</initial>");
        }
        for (const auto& [name, actions] : {std::pair{"onentry", &state.entry}, std::pair{"onexit", &state.exit}}) {
            if (!actions->empty()) {
                write_element(name, {}, *actions, leaves);
            }
        }
        std::ranges::for_each(outgoing_[id], [&](const Transition* transition) { write_transition(*transition); });
        write_children(id);
        out_.close(fmt::format("</{}>", tag));
    }

    /// One for each value of the trigger's data, if it reads them.
    void write_transition(const Transition& transition) {
        const machine::Trigger& trigger = transition.trigger;
        std::vector<std::string> names;
        for (const EventId event : trigger.all.empty() ? trigger.any : std::vector{trigger.all.front().event}) {
            if (chart_.events[event].role == Role::output) {
                continue;
            }
            for (const Vocabulary::Variant& variant : vocabulary_.variants(event)) {
                if (trigger.all.empty() || trigger.all.front().locals.empty()) {
                    names.push_back(variant.name);
                    continue;
                }
                data::Substitution leaves = vocabulary_.leaves();
                std::span<const data::Value> cells = variant.data;
                for (std::size_t i = 0; const data::Value local : trigger.all.front().locals) {
                    const data::TypePtr& type = chart_.events[event].data[i++];
                    leaves.locals[local] = data::flat_constant(type, cells.first(type->width()));
                    cells = cells.subspan(type->width());
                }
                write_transition(transition, {variant.name}, leaves);
            }
        }
        if (!names.empty() || trigger.is_empty()) {
            write_transition(transition, names, vocabulary_.leaves());
        }
    }

    /// A name also matches those that go on from it, so a condition keeps out the ones that are not meant.
    std::vector<std::string> exclusions(const std::vector<std::string>& names) const {
        std::vector<std::string> tests;
        for (const std::string& name : names) {
            const std::string start = name + ".";
            for (auto next = queued_.lower_bound(start); next != queued_.end() && next->starts_with(start); ++next) {
                checkpoint();
                if (std::ranges::count(names, *next) == 0) {
                    tests.push_back(fmt::format("_event.name !== {}", quoted_string(*next)));
                }
            }
        }
        return tests;
    }

    void write_transition(const Transition& transition, const std::vector<std::string>& names,
                          const data::Substitution& leaves) {
        const auto attributes_for = [&](const data::Expr& guard) {
            std::vector<std::string> tests = exclusions(names);
            if (!data::is_true(guard)) {
                const std::string text = vocabulary_.spell(guard, transition.location);
                tests.push_back(tests.empty() ? text : "(" + text + ")");
            }
            const bool is_local = !transition.targets.empty() && transition.scope == transition.source;
            return (names.empty() ? "" : attribute("event", fmt::format("{}", fmt::join(names, " ")))) +
                   (tests.empty() ? "" : attribute("cond", fmt::format("{}", fmt::join(tests, " && ")))) +
                   (transition.targets.empty() ? "" : attribute("target", ids_of(transition.targets))) +
                   (is_local ? attribute("type", "internal") : "");
        };
        const data::Flattened guard = data::flatten(transition.guard.holds, leaves);
        if (!data::is_false(guard.fault)) {
            out_.open("<transition{}>", attributes_for(guard.fault));
            actions_.write_fault();
            out_.close("</transition>");
        }
        // One that is never taken stays, since its event still takes a place in a queue.
        write_element("transition", attributes_for(guard.cells.front()), transition.actions, leaves);
    }

    const machine::Chart& chart_;
    Vocabulary vocabulary_;
    Lines out_;
    ActionWriter actions_;
    std::vector<std::vector<const Transition*>> outgoing_;
    std::set<std::string> queued_;
    std::vector<std::string> inputs_;
};

}  // namespace
}  // namespace scxml

Artifact to_scxml(const machine::Chart& chart, const std::string& name, std::span<const logic::Property> properties) {
    scxml::require_expressible(chart);
    const std::string id = as_identifier(name);
    scxml::DocumentWriter writer(chart);
    writer.write(id);
    Artifact artifact{.files = {{id + ".scxml", writer.write(id)}}, .restoration = writer.restoration()};
    for (const logic::Property& property : properties) {
        if (property.kind != logic::Property::Kind::no_deadlock && !property.words.empty()) {
            artifact.omissions.push_back({&property, "SCXML has no properties"});
        }
    }
    return artifact;
}

bool fits_scxml(const machine::Chart& chart) {
    try {
        to_scxml(chart, {}, {});
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace lockstep::generate
