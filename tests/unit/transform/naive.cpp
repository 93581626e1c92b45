#include "transform/naive.hpp"

#include <algorithm>

#include "transform/ports.hpp"

namespace lockstep::transform::twin {
namespace {

constexpr char any_text = '\x02';

bool fits_wildcards(std::string_view text, std::string_view form) {
    if (form.empty()) {
        return text.empty();
    }
    if (form[0] == any_text) {
        return fits_wildcards(text, form.substr(1)) || (!text.empty() && fits_wildcards(text.substr(1), form));
    }
    return !text.empty() && text[0] == form[0] && fits_wildcards(text.substr(1), form.substr(1));
}

}  // namespace

NaiveRun::NaiveRun(const Transformation& transformation, const Inputs& inputs, std::uint64_t max_bindings)
    : transformation_(transformation),
      metamodel_(*transformation.metamodel),
      inputs_(inputs),
      bindings_left_(max_bindings) {
    for (LayerId layer = 0; layer < transformation.layers.size(); ++layer) {
        for (std::uint32_t index = 0; index < transformation.layers[layer].rules.size(); ++index) {
            for (const Binding& binding : matches(rule_of(transformation, {layer, index}))) {
                fire({layer, index}, binding);
            }
        }
    }
    is_over_ = true;
}

std::optional<std::string_view> NaiveRun::value(ObjectId object, FeatureId attribute) const {
    if (const auto found = objects_[object].values.find(attribute); found != objects_[object].values.end()) {
        return found->second;
    }
    if (attribute == tag) {
        return std::nullopt;
    }
    return metamodel_.features[attribute].default_value;
}

bool NaiveRun::holds(const Contract& contract) const {
    return holds(contract, contract.formula, Binding(contract.nodes.size(), unbound));
}

bool NaiveRun::holds(const Contract& contract, const Formula& formula, const Binding& around) const {
    const auto true_parts = [&](const Binding& binding) -> std::size_t {
        return std::ranges::count_if(formula.parts, [&](const Formula& p) { return holds(contract, p, binding); });
    };
    if (formula.kind == Formula::Kind::rooted) {
        Binding roots;
        const PortId port = port_of(transformation_, formula.root);
        for (ObjectId object = port == 0 ? 0 : inputs_.ends[port - 1]; object < inputs_.ends[port]; ++object) {
            if (!inputs_.model.container(object)) {
                roots.push_back(object);
            }
        }
        return roots.size() == 1 && metamodel_.is_a(inputs_.model.class_of(roots[0]), formula.root);
    }
    if (formula.kind == Formula::Kind::all_of) {
        return true_parts(around) == formula.parts.size();
    }
    if (formula.kind == Formula::Kind::any_of) {
        return true_parts(around) > 0;
    }
    if (formula.kind == Formula::Kind::negation) {
        return true_parts(around) == 0;
    }
    const std::vector<Binding> all = occurrences(contract.nodes, formula.pattern, around);
    const std::size_t good =
        std::ranges::count_if(all, [&](const Binding& binding) { return true_parts(binding) == formula.parts.size(); });
    if (formula.kind == Formula::Kind::some) {
        return good > 0;
    }
    return good == (formula.kind == Formula::Kind::one ? 1 : all.size());
}

std::vector<Binding> NaiveRun::occurrences(const std::vector<Node>& nodes, const Pattern& pattern,
                                           Binding around) const {
    Search search{nodes, pattern, std::move(around), {}};
    bind(search, 0);
    return std::move(search.found);
}

void NaiveRun::bind(Search& search, std::size_t depth) const {
    if (bindings_left_ == 0) {
        throw TooSlow();
    }
    --bindings_left_;
    auto& [nodes, pattern, binding, found] = search;
    if (depth < pattern.nodes.size()) {
        const Node& node = nodes[pattern.nodes[depth]];
        for (ObjectId object = 0; object < (node.is_output ? size() : inputs_.model.size()); ++object) {
            if (may_take(node, object)) {
                binding[pattern.nodes[depth]] = object;
                bind(search, depth + 1);
            }
        }
        return;
    }
    const auto met = [&](const auto& part) { return is_met(search.nodes, part, search.binding); };
    const auto coincide = [&](const auto& pair) { return search.binding[pair.first] == search.binding[pair.second]; };
    if (std::ranges::none_of(pattern.distinct, coincide) && std::ranges::all_of(pattern.same, coincide) &&
        std::ranges::all_of(pattern.links, met) && std::ranges::all_of(pattern.conditions, met)) {
        found.push_back(binding);
    }
}

bool NaiveRun::may_take(const Node& node, ObjectId object) const {
    const ClassId type = node.is_output ? class_of(object) : inputs_.model.class_of(object);
    if (node.is_exact ? type != node.type : !metamodel_.is_a(type, node.type)) {
        return false;
    }
    if (node.is_output) {
        return is_over_ || transformation_.includes(node.seen_in, firings_[maker_of(object)].rule.layer);
    }
    return object < inputs_.ends[node.port] && (node.port == 0 || object >= inputs_.ends[node.port - 1]);
}

bool NaiveRun::is_met(const std::vector<Node>& nodes, const Link& link, const Binding& binding) const {
    const ObjectId source = binding[link.source];
    const ObjectId target = binding[link.target];
    if (link.kind == Link::Kind::indirect) {
        return contains(source, target);
    }
    if (link.kind == Link::Kind::trace) {
        const Fired& maker = firings_[maker_of(target)];
        const Rule& rule = rule_of(transformation_, maker.rule);
        return std::ranges::any_of(rule.match.nodes,
                                   [&](NodeId n) { return !rule.nodes[n].is_output && maker.objects[n] == source; });
    }
    if (!nodes[link.source].is_output) {
        return std::ranges::count(inputs_.model.targets(source, link.reference), target) > 0;
    }
    const std::optional<FeatureId> opposite = metamodel_.features[link.reference].opposite;
    return std::ranges::any_of(links_, [&](const OutputLink& made) {
        return (made.source == source && made.reference == link.reference && made.target == target) ||
               (made.source == target && made.reference == opposite && made.target == source);
    });
}

bool NaiveRun::is_met(const std::vector<Node>& nodes, const Condition& condition, const Binding& binding) const {
    if (condition.kind == Condition::Kind::set || condition.kind == Condition::Kind::unset) {
        return read(nodes, condition.left[0], binding).has_value() == (condition.kind == Condition::Kind::set);
    }
    return fits_wildcards(text_of(nodes, condition.left, binding), text_of(nodes, condition.right, binding)) ==
           (condition.kind == Condition::Kind::equal);
}

std::optional<std::string_view> NaiveRun::read(const std::vector<Node>& nodes, const Piece& piece,
                                               const Binding& binding) const {
    const ObjectId object = binding[piece.node];
    return nodes[piece.node].is_output ? value(object, piece.attribute) : inputs_.model.value(object, piece.attribute);
}

std::string NaiveRun::text_of(const std::vector<Node>& nodes, const Term& term, const Binding& binding) const {
    std::string text;
    for (const Piece& piece : term) {
        if (piece.kind == Piece::Kind::wildcard) {
            text += any_text;
        } else {
            text += piece.kind == Piece::Kind::literal ? piece.text : read(nodes, piece, binding).value_or("");
        }
    }
    return text;
}

bool NaiveRun::contains(ObjectId outer, ObjectId inner) const {
    const std::optional<ObjectId> above = inputs_.model.container(inner);
    return above && (*above == outer || contains(outer, *above));
}

std::vector<Binding> NaiveRun::matches(const Rule& rule) const {
    std::vector<Binding> candidates = occurrences(rule.nodes, rule.match, Binding(rule.nodes.size(), unbound));
    std::erase_if(candidates, [&](const Binding& binding) {
        return std::ranges::any_of(rule.forbidden,
                                   [&](const Pattern& p) { return !occurrences(rule.nodes, p, binding).empty(); });
    });
    const auto comes_before = [&](const Binding& first, const Binding& second) {
        for (const NodeId node : rule.match.nodes) {
            if (!rule.nodes[node].is_output && std::ranges::count(rule.witnesses, node) == 0 &&
                first[node] != second[node]) {
                return false;
            }
        }
        const auto differing = std::ranges::find_if(rule.witnesses, [&](NodeId n) { return first[n] != second[n]; });
        return differing != rule.witnesses.end() && first[*differing] < second[*differing];
    };
    std::vector<Binding> firsts;
    for (const Binding& binding : candidates) {
        if (rule.witnesses.empty() ||
            std::ranges::none_of(candidates, [&](const Binding& other) { return comes_before(other, binding); })) {
            firsts.push_back(binding);
        }
    }
    return firsts;
}

void NaiveRun::fire(RuleId id, Binding binding) {
    const Rule& rule = rule_of(transformation_, id);
    for (const Creation& creation : rule.creations) {
        const ObjectId made =
            creation.copy_of ? import(binding[*creation.copy_of]) : create(rule.nodes[creation.node].type);
        binding[creation.node] = made;
        for (const Assignment& assignment : creation.assignments) {
            const std::string text = text_of(rule.nodes, assignment.term, binding);
            if (!text.empty() && (!creation.copy_of || assignment.attribute == tag)) {
                objects_[made].values[assignment.attribute] = text;
            }
        }
    }
    for (const Link& link : rule.links) {
        links_.push_back({binding[link.source], link.reference, binding[link.target], std::uint32_t(firings_.size())});
    }
    firings_.push_back({id, std::move(binding)});
}

ObjectId NaiveRun::create(ClassId type) {
    objects_.push_back({type, firings_.size(), {}});
    return objects_.size() - 1;
}

ObjectId NaiveRun::import(ObjectId top) {
    const metamodel::Model& model = inputs_.model;
    std::map<ObjectId, ObjectId> copies;
    for (ObjectId object = 0; object < model.size(); ++object) {
        if (object == top || contains(top, object)) {
            copies[object] = create(model.class_of(object));
        }
    }
    for (const auto& [original, copy] : copies) {
        for (const FeatureId feature : metamodel_.classes[model.class_of(original)].features) {
            if (!metamodel_.features[feature].is_reference) {
                if (const auto text = model.value(original, feature)) {
                    objects_[copy].values[feature] = *text;
                }
                continue;
            }
            for (const ObjectId target : model.targets(original, feature)) {
                if (copies.contains(target)) {
                    links_.push_back({copy, feature, copies.at(target), std::uint32_t(firings_.size())});
                }
            }
        }
    }
    return copies.at(top);
}

}  // namespace lockstep::transform::twin
