#include "crosscheck/machine_constructs.hpp"

#include <absl/strings/str_cat.h>

#include <array>
#include <map>

#include "generate/shape.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::crosscheck {
namespace {

using data::Op;
using machine::Kind;

const std::map<Kind, std::string> simple_states{
    {Kind::final, "a final state"}, {Kind::shallow_history, "shallow history"}, {Kind::deep_history, "deep history"}};

const std::map<Kind, std::string> composite_states{{Kind::compound, "a compound state"},
                                                   {Kind::interrupt, "'interrupt'"},
                                                   {Kind::sequence, "'sequence'"},
                                                   {Kind::choice, "'choice'"},
                                                   {Kind::simultaneous, "'simultaneous'"},
                                                   {Kind::independent, "'independent'"},
                                                   {Kind::ordered, "'ordered'"},
                                                   {Kind::cascade, "'cascade'"},
                                                   {Kind::interleave, "'interleave'"},
                                                   {Kind::alternate, "'alternate'"},
                                                   {Kind::sync, "'sync'"},
                                                   {Kind::rendezvous, "'rendezvous'"}};

const std::map<Op, std::string> operations{{Op::less, "'<'"},
                                           {Op::less_equal, "'<='"},
                                           {Op::add, "'+'"},
                                           {Op::subtract, "'-'"},
                                           {Op::multiply, "'*'"},
                                           {Op::divide, "a division"},
                                           {Op::modulo, "a remainder"},
                                           {Op::conditional, "a conditional value"}};

/// In the order of `kernel::Statement`, but for `Meet`.
constexpr std::array machine_statements{"an assignment", "an if", "an output", "a local", "a choice", "an error"};

struct Feature {
    const char* name;
    bool (*is_in)(const machine::Chart& chart, const kernel::Model& model);
};

template <auto member>
bool any_state_has(const machine::Chart& chart, const kernel::Model& /*model*/) {
    return std::ranges::any_of(chart.states, [](const machine::State& state) { return !(state.*member).empty(); });
}

template <lts::Direction direction>
bool has_data(const machine::Chart& /*chart*/, const kernel::Model& model) {
    return std::ranges::any_of(model.actions, [](const kernel::Action& action) {
        return action.direction == direction && !action.parameters.empty() && action.name != "elapse";
    });
}

using Chart = const machine::Chart&;
using Model = const kernel::Model&;

constexpr std::array features{
    Feature{"an entry action", any_state_has<&machine::State::entry>},
    Feature{"an exit action", any_state_has<&machine::State::exit>},
    Feature{"a deferred event", any_state_has<&machine::State::deferred>},
    Feature{"an input with data", has_data<lts::Direction::input>},
    Feature{"an output with data", has_data<lts::Direction::output>},
    Feature{"a timer", [](Chart chart, Model) { return !chart.timers.empty(); }},
    Feature{"a queue",
            [](Chart chart, Model) { return chart.semantics.ie.is_queue() || chart.semantics.ia.is_queue(); }},
    Feature{"collected inputs", [](Chart chart, Model) { return chart.semantics.several_inputs; }},
    Feature{"refused inputs", [](Chart chart, Model) { return chart.semantics.refuses_unused; }},
    Feature{"spontaneous steps", [](Chart chart, Model) { return chart.semantics.is_spontaneous; }},
    Feature{"a step that only waits",
            [](Chart, Model model) { return std::ranges::any_of(model.commands, &kernel::Command::is_optional); }},
    Feature{"outputs at the start", [](Chart, Model model) { return !model.initial_outputs.empty(); }},
    Feature{"several outputs in a step", [](Chart, Model model) { return kernel::most_pending(model) > 1; }},
    Feature{"a negative range",
            [](Chart, Model model) {
                return std::ranges::any_of(model.variables,
                                           [](const data::Variable& one) { return one.type->low < 0; });
            }},
};

void note_block(const kernel::Block& block, bool is_branch, std::set<std::string>& seen) {
    for (const kernel::Statement& statement : block) {
        if (statement.index() < machine_statements.size()) {
            seen.insert({machine_statements[statement.index()],
                         absl::StrCat(machine_statements[statement.index()], is_branch ? " in a branch" : "")});
        }
        if (const auto* branch = std::get_if<kernel::If>(&statement)) {
            note_block(branch->then_block, true, seen);
            note_block(branch->else_block, true, seen);
        }
    }
}

}  // namespace

std::vector<std::string> machine_constructs() {
    std::vector<std::string> all(machine_statements.begin(), machine_statements.end());
    const auto add = [&](const auto& entry) { all.push_back(entry.second); };
    std::ranges::for_each(simple_states, add);
    std::ranges::for_each(composite_states, add);
    std::ranges::for_each(operations, add);
    std::ranges::transform(features, std::back_inserter(all), &Feature::name);
    return all;
}

std::vector<std::string> machine_pairs() {
    std::vector<std::string> all;
    all.reserve(composite_states.size() * composite_states.size() + machine_statements.size());
    for (const auto& outer : composite_states) {
        for (const auto& inner : composite_states) {
            all.push_back(absl::StrCat(inner.second, " in ", outer.second));
        }
    }
    for (const char* statement : machine_statements) {
        all.push_back(absl::StrCat(statement, " in a branch"));
    }
    return all;
}

void note_machine(const notations::Model& model, std::set<std::string>& seen) {
    const machine::Chart& chart = *model.chart;
    for (const machine::State& state : std::span(chart.states).subspan(1)) {
        if (simple_states.contains(state.kind)) {
            seen.insert(simple_states.at(state.kind));
        } else if (composite_states.contains(state.kind)) {
            const std::string& name = composite_states.at(state.kind);
            seen.insert({name, state.parent == 0
                                   ? name
                                   : absl::StrCat(name, " in ", composite_states.at(chart.states[state.parent].kind))});
        }
    }
    for (const Feature& feature : features) {
        if (feature.is_in(chart, *model.kernel)) {
            seen.insert(feature.name);
        }
    }
    for (const kernel::Command& command : model.kernel->commands) {
        note_block(command.body, false, seen);
        generate::for_each_part(command, [&](const data::Expr& part) {
            if (const auto found = operations.find(part.op); found != operations.end()) {
                seen.insert(found->second);
            }
        });
    }
}

}  // namespace lockstep::crosscheck
