#include "notations/machine/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "data/terms.hpp"

namespace lockstep::machine {
namespace {

constexpr std::size_t max_composite_values = 4096;

data::TypePtr selector_type(const Chart& chart, const State& state) {
    std::vector<std::string> names;
    if (state.kind == Kind::choice) {
        names.push_back(state.name + " undecided");
    }
    std::ranges::transform(state.children, std::back_inserter(names),
                           [&](StateId child) { return chart.states[child].name; });
    return data::enumeration((state.name.empty() ? "Top" : state.name) + " states", std::move(names));
}

data::TypePtr as_scalar(const data::TypePtr& type, const Event& event, std::map<std::string, data::TypePtr>& made) {
    if (type->is_scalar()) {
        return type;
    }
    data::TypePtr& scalar = made[type->name];
    std::vector<std::string> names;
    for (const data::Cells& value : data::all_values(type, max_composite_values)) {
        names.push_back(type->spell(value));
    }
    if (names.empty()) {
        throw InputError(event.location,
                         fmt::format("a datum of {} has more than {} values", in_quotes(event.name),
                                     format_count(max_composite_values)),
                         "give an input or an output the fields one by one");
    }
    return scalar && scalar->names == names ? scalar : scalar = data::enumeration(type->name, std::move(names));
}

}  // namespace

Vocabulary::Vocabulary(const Chart& chart) {
    for (const data::Variable& variable : chart.variables) {
        data::append_cells(variables, variable);
    }
    const auto add = [&](std::string name, data::TypePtr type, const Location& location = {}) {
        variables.push_back({std::move(name), std::move(type), location});
        return variables.size() - 1;
    };
    for (StateId id = 0; id < chart.states.size(); ++id) {
        const State& state = chart.states[id];
        if (!is_concurrent(state.kind) && state.children.size() > 1) {
            selectors[id] = add((id == 0 ? "top" : state.name) + " state", selector_type(chart, state), state.location);
        }
    }
    stable = add("stable", data::boolean_type());
    error = add(std::string(lts::error_label), data::boolean_type());
    if (chart.has_unknowns) {
        guessed = add("has guessed", data::boolean_type());
    }

    std::map<std::string, data::TypePtr> made;
    double labels = 0;
    for (EventId id = 0; id < chart.events.size(); ++id) {
        const Event& event = chart.events[id];
        if (event.role == Event::Role::internal) {
            continue;
        }
        if (actions.empty() || actions.back().name != event.name) {
            kernel::Action& action = actions.emplace_back(kernel::Action{
                event.name, event.role == Event::Role::input ? lts::Direction::input : lts::Direction::output});
            std::ranges::transform(event.indices, std::back_inserter(action.parameters), &data::Expr::type);
            for (const data::TypePtr& type : event.data) {
                action.parameters.push_back(as_scalar(type, event, made));
            }
            double count = 1;
            std::ranges::for_each(action.parameters, [&](const data::TypePtr& type) { count *= type->size(); });
            labels += count;
            if (labels > Chart::max_labels) {
                throw InputError(
                    event.location,
                    fmt::format("the inputs and outputs have more than {} labels", format_count(Chart::max_labels)),
                    "each choice of data is a label; narrow the ranges");
            }
        }
        action_of[id] = actions.size() - 1;
    }
    const auto add_action = [&](std::string_view name, lts::Direction direction,
                                std::vector<data::TypePtr> parameters = {}) {
        actions.push_back({std::string(name), direction, std::move(parameters)});
        return actions.size() - 1;
    };
    if (!chart.timers.empty()) {
        const auto tick = static_cast<data::Value>(chart.tick);
        elapse = add_action("elapse", lts::Direction::input, {data::integer_type(tick, tick)});
    }
    if (chart.semantics.several_inputs) {
        react = add_action(react_label, lts::Direction::input);
    }
    tau = add_action("tau", lts::Direction::internal);
    add_action(lts::error_label, lts::Direction::output);
}

data::Expr Vocabulary::is_selected(const Chart& chart, StateId child) const {
    const State& parent = chart.states[chart.states[child].parent];
    const auto selector = selectors.find(chart.states[child].parent);
    if (is_history(chart.states[child].kind) || child == 0 || selector == selectors.end()) {
        return data::truth(!is_history(chart.states[child].kind));
    }
    const data::Expr variable = data::reference(variables, selector->second);
    const data::Value place = std::ranges::lower_bound(parent.children, child) - parent.children.begin();
    return parent.kind == Kind::choice ? data::either(data::equals(variable, 0), data::equals(variable, place + 1))
                                       : data::equals(variable, place);
}

data::Expr Vocabulary::is_active(const Chart& chart, StateId state) const {
    std::vector<data::Expr> path;
    for (; state != 0; state = chart.states[state].parent) {
        path.push_back(is_selected(chart, state));
    }
    std::ranges::reverse(path);
    return data::all_of(std::move(path));
}

lts::Traits Vocabulary::traits(const std::shared_ptr<const Chart>& chart) const {
    const Semantics& semantics = chart->semantics;
    return {.names = {chart, &chart->scope},
            .stable = semantics.macro == Semantics::Macro::stable ? std::optional(stable) : std::nullopt,
            .error = error,
            .guessed = guessed,
            .ignores_inputs = !semantics.refuses_unused,
            .tick = elapse ? std::optional<std::uint64_t>(actions[*elapse].parameters.front()->low) : std::nullopt};
}

}  // namespace lockstep::machine
