#include "transform/ports.hpp"

#include <algorithm>
#include <set>

namespace lockstep::transform {

std::vector<ClassId> input_classes(const Transformation& transformation, PortId port) {
    const metamodel::Metamodel& metamodel = *transformation.metamodel;
    const std::vector<metamodel::PackageId>& packages = transformation.ports[port].packages;
    std::vector<ClassId> open;
    for (ClassId type = 0; type < metamodel.classes.size(); ++type) {
        if (packages.empty() || std::ranges::count(packages, metamodel.classes[type].package) > 0) {
            open.push_back(type);
        }
    }
    std::set<ClassId> admitted;
    while (!open.empty()) {
        const ClassId type = open.back();
        open.pop_back();
        for (const ClassId instance : metamodel.classes[type].instances) {
            if (!admitted.insert(instance).second) {
                continue;
            }
            for (const FeatureId feature : metamodel.classes[instance].features) {
                if (metamodel.features[feature].target) {
                    open.push_back(*metamodel.features[feature].target);
                }
            }
        }
    }
    return {admitted.begin(), admitted.end()};
}

PortId port_of(const Transformation& transformation, ClassId type) {
    for (PortId port = 0; port < transformation.ports.size(); ++port) {
        if (std::ranges::any_of(input_classes(transformation, port),
                                [&](ClassId one) { return transformation.metamodel->is_a(one, type); })) {
            return port;
        }
    }
    return 0;
}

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
