#include "notations/idle_check.hpp"

#include <algorithm>

#include "notations/machine/chart.hpp"

namespace lockstep::notations {

void warn_of_idle_deadlock_check(const Model& model, std::span<const logic::Property> properties,
                                 Diagnostics& diagnostics) {
    if (!model.chart || !model.system->signature().traits.ignores_inputs ||
        std::ranges::count(properties, logic::Property::Kind::no_deadlock, &logic::Property::kind) == 0) {
        return;
    }
    const auto cause = std::ranges::find_if(model.chart->events, [&](const machine::Event& event) {
        return event.sets || (event.role == machine::Event::Role::input && model.chart->semantics.several_inputs);
    });
    const auto asks_more = [](const logic::Property& property) { return property.kind == logic::Property::Kind::ctl; };
    if (cause != model.chart->events.end() && std::ranges::none_of(properties, asks_more)) {
        diagnostics.warning(cause->location, "'no deadlock' cannot fail, since this input always changes the state",
                            "to rule out a trap, add a property such as 'recoverable Idle'");
    }
}

}  // namespace lockstep::notations
