#include "transform/engine/run.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "transform/engine/candidates.hpp"

namespace lockstep::transform {
namespace {

/// Objects, firings and links are numbered in 32 bits, and so is a value's size.
constexpr std::size_t max_run_count = unbound - 1;

bool has_object_for_each_node(const Rule& rule, Index& index) {
    return std::ranges::none_of(rule.match.nodes, [&](NodeId node) { return index.extent(rule.nodes[node]).empty(); });
}

}  // namespace

Run::Run(const Transformation& transformation, const Inputs& inputs, Budget& budget)
    : transformation_(&transformation), inputs_(&inputs) {
    Index index(*this, budget);
    for (LayerId layer = 0; layer < transformation.layers.size(); ++layer) {
        const std::vector<Rule>& rules = transformation.layers[layer].rules;
        for (std::uint32_t i = 0; i < rules.size(); ++i) {
            if (has_object_for_each_node(rules[i], index)) {
                Candidates candidates(rules[i], index);
                candidates.each_firing([&] {
                    index.tick();
                    fire({layer, i}, candidates.scene().binding, budget);
                });
            }
        }
        index.update();
    }
}

void Run::fire(RuleId id, std::span<ObjectId> binding, Budget& budget) {
    const Rule& rule = rule_of(*transformation_, id);
    const auto number = static_cast<std::uint32_t>(firings_.size());
    firings_.push_back({id, bindings_.size()});
    const TermReader terms{*this, rule.nodes, binding};
    std::string buffer;
    for (const Creation& creation : rule.creations) {
        binding[creation.node] = static_cast<ObjectId>(size());
        if (creation.copy_of) {
            add_copy(binding[*creation.copy_of], budget);
        } else {
            add_object(rule.nodes[creation.node].type);
        }
        for (const Assignment& assignment : creation.assignments) {
            if (!creation.copy_of || assignment.attribute == tag) {
                if (const std::string_view text = terms.text(assignment.term, buffer); !text.empty()) {
                    add_value(assignment.attribute, text, budget);
                }
            }
        }
        if (creation.copy_of) {
            add_contents(binding[*creation.copy_of], binding[creation.node], budget);
        }
    }
    for (const Link& link : rule.links) {
        links_.push_back({binding[link.source], link.reference, binding[link.target], number});
    }
    bindings_.insert(bindings_.end(), binding.begin(), binding.end());
    if (std::max({objects_.size(), firings_.size(), links_.size()}) > max_run_count) {
        throw Stopped("at the limit of four billion objects, links or firings");
    }
}

ObjectId Run::add_object(ClassId type) {
    objects_.push_back({type, static_cast<std::uint32_t>(firings_.size() - 1), values_.size()});
    return static_cast<ObjectId>(objects_.size() - 1);
}

/// To the newest object.
void Run::add_value(FeatureId attribute, std::string_view text, Budget& budget) {
    constexpr std::size_t long_text = std::size_t{1} << 16;  // layers can double a text, which outruns the ticks
    if (text.size() > max_run_count) {
        throw Stopped("at the limit of 4 GiB for a value");
    }
    if (text.size() > long_text) {
        budget.poll();
        budget.require_memory(4 * text.size());
    }
    values_.push_back({attribute, static_cast<std::uint32_t>(text.size()), texts_.size()});
    texts_ += text;
}

void Run::add_copy(ObjectId original, Budget& budget) {
    const metamodel::Model& model = inputs_->model;
    if (add_object(model.class_of(original)) % 1024 == 1023) {
        budget.poll();
    }
    for (const FeatureId feature : model.metamodel().classes[model.class_of(original)].features) {
        if (!model.metamodel().features[feature].is_reference) {
            for (const std::string_view text : model.values(original, feature)) {
                add_value(feature, text, budget);
            }
        }
    }
}

/// Copies what the original contains, breadth first, and the links among them all.
void Run::add_contents(ObjectId original, ObjectId copy, Budget& budget) {
    const metamodel::Model& model = inputs_->model;
    const metamodel::Metamodel& metamodel = model.metamodel();
    std::vector<ObjectId> originals{original};
    absl::flat_hash_map<ObjectId, ObjectId> copies{{original, copy}};
    const auto each_link = [&](const auto& visit) {
        for (ObjectId next = 0; next < originals.size(); ++next) {
            const ObjectId source = originals[next];
            for (const FeatureId feature : metamodel.classes[model.class_of(source)].features) {
                if (metamodel.features[feature].is_reference) {
                    for (const ObjectId target : model.targets(source, feature)) {
                        visit(copy + next, feature, target);
                    }
                }
            }
        }
    };
    each_link([&](ObjectId, FeatureId reference, ObjectId target) {
        if (metamodel.features[reference].is_containment &&
            copies.try_emplace(target, static_cast<ObjectId>(size())).second) {
            originals.push_back(target);
            add_copy(target, budget);
        }
    });
    each_link([&](ObjectId source, FeatureId reference, ObjectId target) {
        // A list keeps its order only if its links come from its own side.
        const metamodel::Feature& feature = metamodel.features[reference];
        const bool is_implied =
            feature.upper == 1 && feature.opposite && metamodel.features[*feature.opposite].upper != 1;
        if (const auto inside = copies.find(target); inside != copies.end() && !is_implied) {
            links_.push_back({source, reference, inside->second, objects_[copy].maker});
        }
    });
}

std::span<const Run::Value> Run::values_of(ObjectId object) const {
    const std::size_t end = object + 1 < size() ? objects_[object + 1].first_value : values_.size();
    return {values_.data() + objects_[object].first_value, values_.data() + end};
}

std::optional<std::string_view> Run::value(ObjectId object, FeatureId attribute) const {
    for (const Value& given : values_of(object)) {
        if (given.attribute == attribute) {
            return std::string_view(texts_).substr(given.offset, given.size);
        }
    }
    if (attribute == tag) {
        return std::nullopt;
    }
    return transformation_->metamodel->features[attribute].default_value;
}

std::vector<std::pair<FeatureId, std::string_view>> Run::values(ObjectId object) const {
    std::vector<std::pair<FeatureId, std::string_view>> all;
    all.reserve(values_of(object).size());
    for (const Value& given : values_of(object)) {
        all.emplace_back(given.attribute, std::string_view(texts_).substr(given.offset, given.size));
    }
    return all;
}

Firing Run::firing(std::size_t index) const {
    const Fired& fired = firings_[index];
    return {fired.rule, {bindings_.data() + fired.offset, rule_of(*transformation_, fired.rule).nodes.size()}};
}

}  // namespace lockstep::transform
