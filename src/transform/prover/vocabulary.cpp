#include "transform/prover/vocabulary.hpp"

#include <iterator>

#include "transform/ports.hpp"

namespace lockstep::transform::prover {

Vocabulary::Vocabulary(const Transformation& transformation) : transformation_(transformation) {
    sort_of(std::vector<ClassId>());
    const std::vector<metamodel::Class>& classes = metamodel().classes;
    std::vector<std::vector<ClassId>> descendants(classes.size());
    for (ClassId type = 0; type < classes.size(); ++type) {
        for (const ClassId ancestor : classes[type].ancestors) {
            descendants[ancestor].push_back(type);
        }
    }
    std::vector<Sort> ports;
    for (PortId port = 0; port < transformation.ports.size(); ++port) {
        anything_ = join(anything_, ports.emplace_back(sort_of(input_classes(transformation, port))));
    }
    for (ClassId type = 0; type < classes.size(); ++type) {
        instances_.push_back(meet(sort_of(classes[type].instances), anything_));
        descendants_.push_back(sort_of(std::move(descendants[type])));
    }

    for (const metamodel::Feature& feature : metamodel().features) {
        std::vector<Sort> ends(2, empty_sort);
        if (feature.is_reference && feature.is_kept) {
            ends = {instances(feature.owner), instances(feature.target)};
        }
        if (feature.opposite) {
            const metamodel::Feature& back = metamodel().features[*feature.opposite];
            ends = {meet(ends[0], instances(back.target)), meet(ends[1], instances(back.owner))};
        }
        add_relation(std::move(ends));
    }
    encloses_ = add_relation({anything_, anything_});
    add_relation({anything_, anything_});
    for (const Sort port : ports) {
        add_relation({port});
    }
}

Sort Vocabulary::sort_of(std::vector<ClassId> classes) {
    const auto [entry, is_new] = numbers_.try_emplace(classes, sorts_.size());
    if (is_new) {
        sorts_.push_back(std::move(classes));
    }
    return entry->second;
}

Sort Vocabulary::sort_of(const Node& node) {
    const Sort sort = node.is_exact ? sort_of(std::vector{node.type}) : descendants_[node.type];
    return node.is_output ? sort : meet(sort, anything_);
}

Sort Vocabulary::meet(Sort left, Sort right) {
    if (left == right) {
        return left;
    }
    const auto [entry, is_new] = meets_.try_emplace(std::minmax(left, right));
    if (is_new) {
        std::vector<ClassId> both;
        std::ranges::set_intersection(sorts_[left], sorts_[right], std::back_inserter(both));
        entry->second = sort_of(std::move(both));
    }
    return entry->second;
}

Sort Vocabulary::join(Sort left, Sort right) {
    std::vector<ClassId> either;
    std::ranges::set_union(sorts_[left], sorts_[right], std::back_inserter(either));
    return sort_of(std::move(either));
}

Relation Vocabulary::add_relation(std::vector<Sort> signature) {
    signatures_.push_back(std::move(signature));
    return signatures_.size() - 1;
}

Atom Vocabulary::link(Variable source, FeatureId reference, Variable target) const {
    const std::optional<FeatureId> opposite = metamodel().features[reference].opposite;
    return opposite && *opposite < reference ? related(*opposite, {target, source})
                                             : related(reference, {source, target});
}

}  // namespace lockstep::transform::prover
