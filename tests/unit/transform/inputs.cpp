#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include "transform/samples.hpp"

namespace lockstep::transform::twin {
namespace {

using metamodel::Model;

bool is_in_port(const Transformation& transformation, PortId port, ClassId type) {
    const metamodel::Class& found = transformation.metamodel->classes[type];
    return !found.is_abstract && std::ranges::count(transformation.ports[port].packages, found.package) > 0;
}

PortId port_of(const Inputs& inputs, ObjectId object) {
    return std::ranges::upper_bound(inputs.ends, object) - inputs.ends.begin();
}

/// Builds an input from a series of choices: the objects in document order, then cross references, then values.
class InputBuilder {
  public:
    /// Gives a number below its first argument. A random one should lean to the last, if the second is true.
    using Choose = std::function<std::size_t(std::size_t, bool)>;

    /// Features that are not `varied` get no more than they need. Attributes take one of their first `texts`.
    InputBuilder(const Transformation& transformation, const std::vector<bool>& varied, std::size_t texts,
                 Choose choose)
        : transformation_(transformation), varied_(varied), texts_(texts), choose_(std::move(choose)) {}

    std::optional<Inputs> build(std::size_t size) {
        for (PortId port = 0; port < transformation_.ports.size(); ++port) {
            const std::size_t left = size - model_.size();
            const std::size_t count = port + 1 == transformation_.ports.size() ? left : choose_(left + 1, false);
            inputs_.ends.push_back(model_.size() + count);
            for (std::size_t index = 0; index < count; ++index) {
                add_object(port, index == 0);
            }
        }
        for (FeatureId id = 0; id < metamodel_.features.size(); ++id) {
            if (metamodel_.features[id].is_reference && metamodel_.features[id].is_kept && !add_links(id)) {
                return std::nullopt;
            }
        }
        for (ObjectId object = 0; object < size; ++object) {
            for (const FeatureId id : features_of(object)) {
                if (!metamodel_.features[id].is_reference) {
                    add_values(object, id);
                }
            }
        }
        return flaw_of(transformation_, inputs_).empty() ? std::optional(std::move(inputs_)) : std::nullopt;
    }

  private:
    const std::vector<FeatureId>& features_of(ObjectId object) const {
        return metamodel_.classes[model_.class_of(object)].features;
    }
    bool has_room(ObjectId object, std::optional<FeatureId> id) const {
        return !id || model_.targets(object, *id).size() < metamodel_.features[*id].upper;
    }
    bool lacks(ObjectId object, std::optional<FeatureId> id) const {
        return id && model_.targets(object, *id).size() < metamodel_.features[*id].lower;
    }
    bool takes(FeatureId id, ClassId type) const {
        return metamodel_.is_a(type, metamodel_.features[id].target.value_or(type));
    }

    void link(ObjectId source, FeatureId id, ObjectId target) {
        model_.add_target(source, id, target);
        if (const auto opposite = metamodel_.features[id].opposite; opposite && (opposite != id || source != target)) {
            model_.add_target(target, *opposite, source);
        }
    }

    void add_object(PortId port, bool is_first) {
        std::vector<ClassId> classes(metamodel_.classes.size());
        std::iota(classes.begin(), classes.end(), 0);
        std::erase_if(classes, [&](ClassId type) { return !is_in_port(transformation_, port, type); });
        const ObjectId object = model_.add(classes[choose_(classes.size(), false)]);
        std::vector<std::pair<ObjectId, FeatureId>> places;
        for (ObjectId above = is_first ? unbound : object - 1; above != unbound;
             above = model_.container(above).value_or(unbound)) {
            const std::size_t before = places.size();
            for (const FeatureId id : features_of(above)) {
                if (!metamodel_.features[id].is_containment || !metamodel_.features[id].is_kept) {
                    continue;
                }
                if (!model_.targets(above, id).empty()) {
                    places.resize(before);  // the earlier features are closed
                }
                if (has_room(above, id) && takes(id, model_.class_of(object))) {
                    places.emplace_back(above, id);
                }
            }
        }
        if (!places.empty() && choose_(2, true) == 1) {
            const auto [container, id] = places[choose_(places.size(), false)];
            link(container, id, object);
        }
    }

    /// False if a lower bound is missed.
    bool add_links(FeatureId id) {
        const Feature& feature = metamodel_.features[id];
        const Feature& other = metamodel_.features[feature.opposite.value_or(id)];
        const bool is_free = !feature.is_containment && !other.is_containment && feature.opposite.value_or(id) >= id &&
                             (varied_[id] || varied_[feature.opposite.value_or(id)] || feature.lower + other.lower > 0);
        for (ObjectId source = 0; source < model_.size(); ++source) {
            if (!metamodel_.is_a(model_.class_of(source), feature.owner)) {
                continue;
            }
            for (ObjectId target = feature.opposite == id ? source : 0; is_free && target < model_.size(); ++target) {
                bool may_link =
                    port_of(inputs_, source) == port_of(inputs_, target) && takes(id, model_.class_of(target));
                while (may_link && has_room(source, id) && has_room(target, feature.opposite) &&
                       choose_(2, lacks(source, id) || lacks(target, feature.opposite)) == 1) {
                    link(source, id, target);
                    may_link = !feature.is_unique && model_.targets(source, id).size() < 2;
                }
            }
            if (lacks(source, id)) {
                return false;
            }
        }
        return true;
    }

    void add_values(ObjectId object, FeatureId id) {
        const Feature& feature = metamodel_.features[id];
        const std::vector<std::string> texts = texts_of(feature);
        if (!varied_[id] || feature.upper > 1) {
            for (std::size_t index = 0; index < feature.lower; ++index) {
                model_.add_value(object, id, texts[feature.is_id ? object % texts.size() : index]);
            }
            return;
        }
        const std::size_t wanted = feature.is_id ? std::max(texts_, model_.size()) : texts_;
        const std::size_t count = std::min(wanted, texts.size());
        const std::size_t index = choose_(count + (feature.lower == 0 || feature.default_value ? 1 : 0), false);
        if (index < count) {
            model_.add_value(object, id, texts[index]);
        }
    }

    const Transformation& transformation_;
    const Metamodel& metamodel_ = *transformation_.metamodel;
    const std::vector<bool>& varied_;
    std::size_t texts_;
    Choose choose_;
    Inputs inputs_{Model(transformation_.metamodel), {}};
    Model& model_ = inputs_.model;
};

void mark_read(const Term& term, std::vector<bool>& read) {
    for (const Piece& piece : term) {
        if (piece.kind == Piece::Kind::attribute && piece.attribute != tag) {
            read[piece.attribute] = true;
        }
    }
}

void mark_read(const Pattern& pattern, std::vector<bool>& read) {
    for (const Link& link : pattern.links) {
        if (link.kind == Link::Kind::direct) {
            read[link.reference] = true;
        }
    }
    for (const Condition& condition : pattern.conditions) {
        mark_read(condition.left, read);
        mark_read(condition.right, read);
    }
}

void mark_read(const Formula& formula, std::vector<bool>& read) {
    mark_read(formula.pattern, read);
    for (const Formula& part : formula.parts) {
        mark_read(part, read);
    }
}

std::vector<bool> features_read(const Sample& sample) {
    std::vector<bool> read(sample.transformation.metamodel->features.size());
    for (const Layer& layer : sample.transformation.layers) {
        for (const Rule& rule : layer.rules) {
            mark_read(rule.match, read);
            for (const Pattern& pattern : rule.forbidden) {
                mark_read(pattern, read);
            }
            for (const Creation& creation : rule.creations) {
                for (const Assignment& assignment : creation.assignments) {
                    mark_read(assignment.term, read);
                }
            }
        }
    }
    for (const auto* list : {&sample.contracts.assumptions, &sample.contracts.contracts}) {
        for (const Contract& contract : *list) {
            mark_read(contract.formula, read);
        }
    }
    return read;
}

}  // namespace

std::vector<std::uint64_t> seeds(std::uint64_t usual) {
    const char* const count = std::getenv("LOCKSTEP_MODELS");
    const char* const first = std::getenv("LOCKSTEP_SEED");
    std::vector<std::uint64_t> all(count != nullptr ? std::stoull(count) : first != nullptr ? 1 : usual);
    std::iota(all.begin(), all.end(), first != nullptr ? std::stoull(first) : 0);
    return all;
}

std::string flaw_of(const Transformation& transformation, const Inputs& inputs) {
    const Model& model = inputs.model;
    const Metamodel& metamodel = *transformation.metamodel;
    if (inputs.ends.size() != transformation.ports.size() || inputs.ends.back() != model.size()) {
        return "the ports do not share out the objects";
    }
    std::set<std::pair<PortId, std::string_view>> ids;
    std::vector<int> containers(model.size());
    for (ObjectId object = 0; object < model.size(); ++object) {
        if (!is_in_port(transformation, port_of(inputs, object), model.class_of(object))) {
            return "a class is abstract, or not its port's";
        }
        for (const FeatureId id : metamodel.classes[model.class_of(object)].features) {
            const Feature& feature = metamodel.features[id];
            std::size_t count = 0;
            bool is_sound = true;
            if (feature.is_reference) {
                const auto targets = model.targets(object, id);
                count = targets.size();
                for (const ObjectId target : targets) {
                    containers[target] += feature.is_containment ? 1 : 0;
                    is_sound =
                        is_sound && containers[target] <= 1 && port_of(inputs, target) == port_of(inputs, object) &&
                        (!feature.target || metamodel.is_a(model.class_of(target), *feature.target)) &&
                        (!feature.is_unique || std::ranges::count(targets, target) == 1) &&
                        (!feature.opposite || std::ranges::count(model.targets(target, *feature.opposite), object) > 0);
                }
            } else {
                const std::vector<std::string_view> values = model.values(object, id);
                count = values.empty() && feature.default_value ? 1 : values.size();
                for (const std::string_view text : values) {
                    is_sound = is_sound && feature.type.canonical(text) == text &&
                               std::ranges::count(values, text) == 1 &&
                               text.find(sequencer_mark) == std::string_view::npos &&
                               (!feature.is_id || ids.emplace(port_of(inputs, object), text).second);
                }
            }
            if (!is_sound || (feature.is_kept ? count < feature.lower || count > feature.upper : count > 0)) {
                return "something is wrong in " + feature.name;
            }
        }
    }
    const std::vector<ObjectId> order = document_order(model);
    return order.size() == model.size() && std::ranges::is_sorted(order) ? "" : "it is not in document order";
}

std::optional<Inputs> random_input(const Transformation& transformation, std::size_t size, Random& random) {
    const std::vector<bool> all(transformation.metamodel->features.size(), true);
    const auto choose = [&](std::size_t count, bool leans) {
        return leans && random.percent(60) ? count - 1 : random.below(count);
    };
    for (int tries = 0; tries < 10; ++tries) {
        if (auto inputs = InputBuilder(transformation, all, random.percent(50) ? 2 : SIZE_MAX, choose).build(size)) {
            return inputs;
        }
    }
    return std::nullopt;
}

bool each_input(const Sample& sample, std::size_t size, std::size_t limit,
                const std::function<void(const Inputs&)>& visit) {
    const std::vector<bool> read = features_read(sample);
    std::vector<std::pair<std::size_t, std::size_t>> odometer;  // each choice, and how many there were
    for (std::size_t tries = 0; tries < limit; ++tries) {
        std::size_t depth = 0;
        const auto choose = [&](std::size_t count, bool) {
            if (depth == odometer.size()) {
                odometer.emplace_back(0, count);
            }
            return odometer[depth++].first;
        };
        if (const auto inputs = InputBuilder(sample.transformation, read, 2, choose).build(size)) {
            visit(*inputs);
        }
        while (!odometer.empty() && odometer.back().first + 1 == odometer.back().second) {
            odometer.pop_back();
        }
        if (odometer.empty()) {
            return true;
        }
        ++odometer.back().first;
    }
    return false;
}

}  // namespace lockstep::transform::twin
