#include "metamodel/metamodel.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::metamodel {

std::vector<ClassId> Metamodel::supertypes_first() const {
    std::vector<std::vector<ClassId>> heirs(classes.size());
    std::vector<std::size_t> waiting(classes.size());
    std::vector<ClassId> order;
    for (ClassId id = 0; id < classes.size(); ++id) {
        waiting[id] = classes[id].supertypes.size();
        for (const ClassId supertype : classes[id].supertypes) {
            heirs[supertype].push_back(id);
        }
        if (waiting[id] == 0) {
            order.push_back(id);
        }
    }
    for (std::size_t done = 0; done < order.size(); ++done) {
        for (const ClassId heir : heirs[order[done]]) {
            --waiting[heir];
            if (waiting[heir] == 0) {
                order.push_back(heir);
            }
        }
    }
    return order;
}

void Metamodel::complete() {
    for (Class& type : classes) {
        type.features.clear();
        type.instances.clear();
    }
    for (FeatureId id = 0; id < features.size(); ++id) {
        classes[features[id].owner].features.push_back(id);
    }
    std::vector<ClassId> last_heir(features.size(), unbounded);
    for (const ClassId id : supertypes_first()) {
        checkpoint();
        Class& type = classes[id];
        std::vector<FeatureId> inherited;
        type.ancestors = {id};
        for (const ClassId supertype : type.supertypes) {
            const Class& above = classes[supertype];
            type.ancestors.insert(type.ancestors.end(), above.ancestors.begin(), above.ancestors.end());
            for (const FeatureId feature : above.features) {
                if (last_heir[feature] != id) {
                    last_heir[feature] = id;
                    inherited.push_back(feature);
                }
            }
        }
        type.features.insert(type.features.begin(), inherited.begin(), inherited.end());
        std::ranges::sort(type.ancestors);
        type.ancestors.erase(std::ranges::unique(type.ancestors).begin(), type.ancestors.end());
    }
    for (ClassId id = 0; id < classes.size(); ++id) {
        if (!classes[id].is_abstract) {
            for (const ClassId ancestor : classes[id].ancestors) {
                classes[ancestor].instances.push_back(id);
            }
        }
    }
}

bool Metamodel::is_a(ClassId type, ClassId ancestor) const {
    return std::ranges::binary_search(classes[type].ancestors, ancestor);
}

std::optional<FeatureId> Metamodel::find_feature(ClassId type, std::string_view name) const {
    const std::vector<FeatureId>& all = classes[type].features;
    const auto found = std::ranges::find_if(all, [&](FeatureId id) { return features[id].name == name; });
    return found == all.end() ? std::nullopt : std::optional(*found);
}

}  // namespace lockstep::metamodel
