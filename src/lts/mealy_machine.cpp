#include "lts/mealy_machine.hpp"

#include <utility>

#include "lts/transition_list.hpp"

namespace lockstep::lts {

Graph to_graph(const MealyMachine& machine, Budget& budget) {
    TransitionList list{.states = machine.states};
    const auto add_step = [&](StateId source, Label label, StateId target) {
        list.sources.push_back(source);
        list.edges.push_back({.label = list.labels.add(std::move(label)), .target = target});
    };
    // A state that writes the outputs and ends in `target`.
    const auto before = [&](const std::vector<std::string>& outputs, StateId target) {
        for (std::size_t i = outputs.size(); i-- > 0;) {
            const auto source = static_cast<StateId>(list.states++);
            add_step(source, {"!" + outputs[i], Direction::output}, std::exchange(target, source));
        }
        return target;
    };
    list.initial = before(machine.initial_outputs, machine.initial);
    for (const auto& [source, input, outputs, target] : machine.transitions) {
        checkpoint();
        add_step(source, {"?" + input, Direction::input}, before(outputs, target));
    }
    Team team(1);
    return to_graph(std::move(list), team, budget);
}

}  // namespace lockstep::lts
