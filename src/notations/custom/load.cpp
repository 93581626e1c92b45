#include "notations/custom/load.hpp"

#include "notations/custom/derivations.hpp"
#include "notations/custom/system.hpp"

namespace lockstep::custom {

notations::Model load(const std::shared_ptr<const Language>& language, const std::shared_ptr<const Source>& source,
                      Budget& budget, Diagnostics& diagnostics) {
    const auto shared =
        std::make_shared<Transitions>(std::make_unique<Instance>(language, source, diagnostics), budget);
    const auto derivation = [shared](lts::StateView from, lts::LabelId label, lts::StateView to) {
        Instance& instance = *shared->instance;
        const std::lock_guard lock(instance.turn);
        const auto state = static_cast<rules::Term>(from.front());
        for (const auto& step : instance.derive(instance.language().behaviour.step, {state})) {
            if (step->outputs[1] == to.front() && shared->labels.id_of(step->outputs[0]) == label) {
                return describe(*step, instance);
            }
        }
        return std::vector<std::string>();
    };
    return {.semantics = as_system(shared, Instance::By::interpreter),
            .system = as_system(shared, Instance::By::compiled_code),
            .language = language,
            .derivation = derivation};
}

}  // namespace lockstep::custom
