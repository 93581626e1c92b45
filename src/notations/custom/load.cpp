#include "notations/custom/load.hpp"

#include <fmt/core.h>

#include "logic/property_parser.hpp"
#include "notations/custom/derivations.hpp"
#include "notations/custom/system.hpp"

namespace lockstep::custom {
namespace {

std::vector<logic::Property> properties_of(Transitions& model, Diagnostics& diagnostics) {
    Instance& instance = *model.instance;
    const std::optional<rules::DefinitionId> listing = instance.language().behaviour.properties;
    std::vector<logic::Property> properties;
    for (const rules::Term pair : instance.terms.elements(listing ? instance.apply(*listing, {}) : rules::Terms::nil)) {
        const std::string& name = instance.terms.text_of(instance.terms.child(pair, 0));
        const std::string& claim = instance.terms.text_of(instance.terms.child(pair, 1));
        properties.push_back(logic::parse_lone_property(
            Source::from_text(fmt::format("{}, property {}", instance.tree().source->name(), name),
                              fmt::format("property {}: {}", name, claim)),
            diagnostics));
    }
    diagnostics.throw_if_errors();
    logic::check_properties(properties, model.signature, diagnostics);
    diagnostics.throw_if_errors();
    return properties;
}

}  // namespace

notations::Model load(const std::shared_ptr<const Language>& language, const std::string& path, Budget& budget,
                      Diagnostics& diagnostics) {
    const auto shared =
        std::make_shared<Transitions>(std::make_unique<Instance>(language, path, budget, diagnostics), budget);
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
            .properties = properties_of(*shared, diagnostics),
            .language = language,
            .derivation = derivation};
}

}  // namespace lockstep::custom
