#include "transform/drafter.hpp"

#include <algorithm>

namespace lockstep::transform::twin {

std::vector<NodeId> Drafter::side(bool is_output) const {
    std::vector<NodeId> found = scope;
    std::erase_if(found, [&](NodeId node) { return nodes[node].is_output != is_output; });
    return found;
}

bool Drafter::overlap(ClassId first, ClassId second) const {
    return std::ranges::any_of(metamodel.classes[first].instances,
                               [&](ClassId type) { return metamodel.is_a(type, second); });
}

std::vector<FeatureId> Drafter::attributes_of(NodeId node) const {
    std::vector<FeatureId> found = metamodel.classes[nodes[node].type].features;
    std::erase_if(found,
                  [&](FeatureId f) { return metamodel.features[f].is_reference || metamodel.features[f].upper > 1; });
    if (nodes[node].is_output) {
        found.push_back(tag);
    }
    return found;
}

NodeId Drafter::bind(Pattern& pattern, Node node) {
    const auto id = NodeId(nodes.size());
    node.name = (node.is_output ? "y" : "x") + std::to_string(id);
    nodes.push_back(std::move(node));
    pattern.nodes.push_back(id);
    scope.push_back(id);
    return id;
}

NodeId Drafter::add(Pattern& pattern, const Node& node) {
    const std::vector<NodeId> others = side(node.is_output);
    const NodeId id = bind(pattern, node);
    for (const NodeId other : others) {
        if (random.percent(75)) {
            pattern.distinct.emplace_back(other, id);
        }
    }
    return id;
}

NodeId Drafter::grow(Pattern& pattern, bool is_output, bool may_link) {
    Node node{.is_exact = random.percent(12), .is_output = is_output};
    node.port = is_output ? 0 : random.below(transformation.ports.size());
    const auto& packages = is_output ? transformation.layers[0].packages : transformation.ports[node.port].packages;
    const auto draw_class = [&] {
        ClassId type = random.below(metamodel.classes.size());
        while (std::ranges::count(packages, metamodel.classes[type].package) == 0) {
            type = random.below(metamodel.classes.size());
        }
        return type;
    };
    node.type = draw_class();
    const NodeId id = add(pattern, node);
    for (int tries = may_link && scope.size() > 1 && random.percent(80) ? 4 : 0; tries > 0; --tries) {
        if (const auto link = link_at(id); link && (link->source != link->target || tries == 1)) {
            pattern.links.push_back(*link);
            break;
        }
        nodes[id].type = draw_class();
    }
    nodes[id].is_exact &= !metamodel.classes[nodes[id].type].is_abstract;
    return id;
}

std::optional<Link> Drafter::link_at(NodeId node, bool is_made) {
    std::vector<Link> links;
    const auto offer = [&](NodeId source, NodeId target) {
        const ClassId type = nodes[target].type;
        for (const FeatureId id : metamodel.classes[nodes[source].type].features) {
            const Feature& feature = metamodel.features[id];
            const ClassId wanted = feature.target.value_or(type);
            if (feature.is_reference &&
                (is_made ? feature.is_kept && metamodel.is_a(type, wanted) : overlap(type, wanted))) {
                links.push_back({Link::Kind::direct, source, target, id});
            }
            if (feature.is_containment && !nodes[node].is_output && source != target && random.percent(75)) {
                links.push_back({Link::Kind::indirect, source, target});
            }
        }
    };
    for (const NodeId other : side(nodes[node].is_output)) {
        if (nodes[other].port == nodes[node].port && (other != node || random.percent(20))) {
            offer(node, other);
            offer(other, node);
        }
    }
    return any_of(links);
}

Piece Drafter::text_for(FeatureId attribute) {
    const std::vector<std::string> texts =
        texts_of(attribute == tag || random.percent(5) ? Feature() : metamodel.features[attribute]);
    return literal(texts[random.below(random.percent(80) ? 2 : texts.size())]);
}

Term Drafter::term_for(FeatureId attribute) {
    std::vector<Piece> readings;
    for (const NodeId node : scope) {
        for (const FeatureId read : attributes_of(node)) {
            readings.push_back(reading(node, read));
        }
    }
    Term term(random.percent(75) ? 1 : random.below(4));
    for (Piece& piece : term) {
        const bool reads = !readings.empty() && random.percent(attribute == tag ? 20 : 55);
        piece = reads ? random.pick(readings) : text_for(attribute);
    }
    return term;
}

void Drafter::add_condition(Pattern& pattern, NodeId node) {
    const std::optional<FeatureId> attribute = any_of(attributes_of(node));
    if (!attribute) {
        return;
    }
    Condition condition{.left = {reading(node, *attribute)}};
    if (random.percent(20)) {
        condition.kind = random.percent(50) ? Condition::Kind::set : Condition::Kind::unset;
    } else {
        condition.kind = random.percent(70) ? Condition::Kind::equal : Condition::Kind::differ;
        condition.right = random.percent(45) ? Term{text_for(*attribute)} : term_for(*attribute);
        if (random.percent(6)) {
            condition.left = term_for(*attribute);
        }
        for (std::size_t count = random.percent(15) ? random.between(1, 2) : 0; count > 0; --count) {
            const auto place = std::ptrdiff_t(random.below(condition.right.size() + 1));
            condition.right.insert(condition.right.begin() + place, {Piece::Kind::wildcard});
        }
    }
    pattern.conditions.push_back(condition);
}

}  // namespace lockstep::transform::twin
