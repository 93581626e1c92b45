#include "transform/prover/ports.hpp"

namespace lockstep::transform {

metamodel::Model input_of(const Inputs& inputs, PortId port) {
    const metamodel::Model& all = inputs.model;
    const ObjectId first = port == 0 ? 0 : inputs.ends[port - 1];
    metamodel::Model model(all.shared_metamodel());
    for (ObjectId object = first; object < inputs.ends[port]; ++object) {
        model.add(all.class_of(object));
    }
    for (ObjectId object = first; object < inputs.ends[port]; ++object) {
        for (const FeatureId feature : all.metamodel().classes[all.class_of(object)].features) {
            if (all.metamodel().features[feature].is_reference) {
                for (const ObjectId target : all.targets(object, feature)) {
                    model.add_target(object - first, feature, target - first);
                }
            } else {
                for (const std::string_view value : all.values(object, feature)) {
                    model.add_value(object - first, feature, value);
                }
            }
        }
    }
    return model;
}

}  // namespace lockstep::transform
