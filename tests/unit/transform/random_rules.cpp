#include <algorithm>
#include <array>

#include "transform/drafter.hpp"

namespace lockstep::transform::twin {
namespace {

/// An apply class with backward links, mostly such that an earlier rule makes its objects.
void add_backward(Drafter& draft, Pattern& pattern, LayerId layer) {
    Random& random = draft.random;
    const std::vector<Layer>& layers = draft.transformation.layers;
    const std::optional<LayerId> seen_in =
        random.percent(layers[layer].base ? 85 : 10) ? layers[layer].base : LayerId(random.below(layer));
    std::vector<const Rule*> makers;
    for (LayerId earlier = 0; earlier < layer; ++earlier) {
        for (const Rule& rule : layers[earlier].rules) {
            if (!rule.creations.empty() && (draft.transformation.includes(seen_in, earlier) || random.percent(30))) {
                makers.push_back(&rule);
            }
        }
    }
    if (makers.empty()) {
        return;
    }
    const Rule& maker = *random.pick(makers);
    const Creation& creation = random.pick(maker.creations);
    std::vector<NodeId> sources = draft.side(false);
    std::erase_if(sources, [&](NodeId source) {
        return std::ranges::none_of(maker.match.nodes, [&](NodeId node) {
            const Node& matched = maker.nodes[node];
            return !matched.is_output && matched.port == draft.nodes[source].port &&
                   draft.overlap(matched.type, draft.nodes[source].type);
        });
    });
    if (sources.empty()) {
        if (maker.match.nodes.empty() || draft.scope.size() > 3) {
            return;
        }
        sources.push_back(draft.add(pattern, maker.nodes[maker.match.nodes[0]]));
    }
    const ClassId type = random.pick(draft.metamodel.classes[maker.nodes[creation.node].type].ancestors);
    const NodeId id = draft.add(pattern, {{}, type, random.percent(8), true, 0, seen_in});
    for (int count = random.percent(25) ? 2 : 1; count > 0; --count) {
        pattern.links.push_back({Link::Kind::trace, random.pick(sources), id});
    }
    for (const Assignment& assignment : creation.assignments) {
        if (assignment.attribute == tag && assignment.term.size() == 1 &&
            assignment.term[0].kind == Piece::Kind::literal && random.percent(60)) {
            pattern.conditions.push_back({Condition::Kind::equal, {reading(id, tag)}, assignment.term});
        }
    }
    if (random.percent(20)) {
        draft.add_condition(pattern, id);
    }
}

Pattern random_forbidden(Drafter draft, LayerId layer) {
    Random& random = draft.random;
    Pattern pattern;
    if (layer > 0 && random.percent(45)) {
        add_backward(draft, pattern, layer);
    } else if (!draft.side(false).empty() && random.percent(30)) {
        if (const auto link = draft.link_at(random.pick(draft.side(false)))) {
            pattern.links.push_back(*link);
        }
    }
    while ((pattern.nodes.empty() && pattern.links.empty()) || (pattern.nodes.size() < 2 && random.percent(15))) {
        const NodeId node = draft.grow(pattern, false);
        if (random.percent(30)) {
            draft.add_condition(pattern, node);
        }
    }
    return pattern;
}

Creation random_creation(Drafter draft) {
    Random& random = draft.random;
    const std::vector<NodeId> matched = draft.scope;
    Creation creation;
    Pattern unused;
    if (draft.transformation.layers[0].packages.size() > 1 && random.percent(40)) {
        creation.copy_of = draft.any_of(draft.side(false));
    }
    creation.node = draft.grow(unused, true, false);
    Node& node = draft.nodes[creation.node];
    node.is_exact = false;
    if (creation.copy_of) {
        node.type = draft.nodes[*creation.copy_of].type;
    }
    while (!creation.copy_of && draft.metamodel.classes[node.type].is_abstract) {
        ++node.type;  // the last class of a package is concrete
    }
    draft.scope = matched;
    for (const FeatureId attribute : draft.attributes_of(creation.node)) {
        if (random.percent(60) && (attribute == tag || !creation.copy_of)) {
            creation.assignments.push_back({attribute, draft.term_for(attribute)});
            if (random.percent(2)) {
                creation.assignments.back().term.push_back(literal({sequencer_mark}));
            }
        }
    }
    return creation;
}

Rule random_rule(const Transformation& transformation, LayerId layer, Random& random) {
    Rule rule;
    Drafter draft{transformation, random, rule.nodes};
    for (int count = random.percent(4) ? 0 : random.pick(std::array{1, 1, 1, 2, 2, 2, 3}); count > 0; --count) {
        const NodeId node = draft.grow(rule.match, false);
        if (random.percent(25)) {
            draft.add_condition(rule.match, node);
        }
        if (const auto link = draft.link_at(node); link && random.percent(10)) {
            rule.match.links.push_back(*link);
        }
        if (random.percent(node == 0 ? 8 : 22)) {
            rule.witnesses.insert(random.percent(80) ? rule.witnesses.end() : rule.witnesses.begin(), node);
        }
    }
    for (int count = layer == 0 ? 0 : random.pick(std::array{0, 1, 1, 1, 2, 2}); count > 0; --count) {
        add_backward(draft, rule.match, layer);
    }
    while (rule.forbidden.size() < 2 && random.percent(20)) {
        rule.forbidden.push_back(random_forbidden(draft, layer));
    }
    for (std::size_t count = random.between(draft.side(true).size() < 2, random.percent(35) ? 2 : 1); count > 0;
         --count) {
        rule.creations.push_back(random_creation(draft));
    }
    for (const Creation& creation : rule.creations) {
        draft.scope.push_back(creation.node);
    }
    for (const NodeId node : draft.side(true)) {
        if (const auto link = draft.link_at(node, true); link && random.percent(70)) {
            rule.links.push_back(*link);
        }
    }
    return rule;
}

}  // namespace

Transformation random_transformation(Random& random) {
    Transformation made{random_metamodel(random), {{"first", {0}}}, {}};
    if (random.percent(12)) {
        made.ports.push_back({"second", {random.percent(50) ? 0U : 1U}});
    }
    const bool has_imports = random.percent(15);
    for (LayerId id = 0, count = random.pick(std::array{1, 2, 2, 2, 3, 3, 4}); id < count; ++id) {
        Layer layer{.name = "L" + std::to_string(id), .packages = {1}};
        if (has_imports) {
            layer.packages.push_back(0);
        }
        if (id > 0 && random.percent(88)) {
            layer.base = random.percent(75) ? id - 1 : random.below(id);
        }
        layer.group = layer.base ? made.layers[*layer.base].group : layer.name;
        made.layers.push_back(layer);
        for (std::size_t index = 0, rules = random.between(1, count > 2 ? 2 : 3); index < rules; ++index) {
            Rule rule = random_rule(made, id, random);
            rule.name = layer.name + char('a' + index);
            made.layers[id].rules.push_back(std::move(rule));
        }
    }
    return made;
}

}  // namespace lockstep::transform::twin
