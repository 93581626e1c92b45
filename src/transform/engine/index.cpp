#include "transform/engine/index.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::transform {
namespace {

std::uint64_t directed_pair(ObjectId source, ObjectId target, bool is_backward) {
    return is_backward ? Relation::pair(target, source) : Relation::pair(source, target);
}

}  // namespace

Index::Index(const Run& run, Budget& budget)
    : run_(run), metamodel_(*run.transformation().metamodel), ticker_(budget, "matching") {
    const metamodel::Model& model = run.inputs().model;
    for (ObjectId object = 0; object < model.size(); ++object) {
        input_.by_class[model.class_of(object)].push_back(object);
    }
    update();
}

void Index::update() {
    const ObjectId first = known_;
    for (; known_ < run_.size(); ++known_) {
        const ClassId type = run_.class_of(known_);
        std::vector<ObjectId>& objects = output_.by_class[type];
        if (objects.empty() || objects.back() < first) {
            std::erase_if(output_.extents, [&](const auto& known) { return metamodel_.is_a(type, known.first.first); });
        }
        objects.push_back(known_);
    }
    known_links_ = run_.links().size();
    output_.links.clear();
}

Index::Extent& Index::entry(const Node& node) {
    Side& side = node.is_output ? output_ : input_;
    const auto [place, is_new] = side.extents.try_emplace({node.type, node.is_exact});
    if (is_new) {
        std::vector<ObjectId>& all = place->second.objects;
        for (const auto& [type, objects] : side.by_class) {
            if (admits(node, type)) {
                all.insert(all.end(), objects.begin(), objects.end());
            }
        }
        if (!std::ranges::is_sorted(all)) {
            std::ranges::stable_sort(all);  // merging suits sorted stretches
        }
    }
    return place->second;
}

std::span<const ObjectId> Index::extent(const Node& node) {
    const std::vector<ObjectId>& all = entry(node).objects;
    if (node.is_output) {
        return all;
    }
    const std::vector<ObjectId>& ends = run_.inputs().ends;
    return {std::ranges::lower_bound(all, node.port == 0 ? 0 : ends[node.port - 1]),
            std::ranges::lower_bound(all, ends[node.port])};
}

std::span<const std::uint8_t> Index::layers_in(LayerId layer) {
    const std::vector<Layer>& layers = run_.transformation().layers;
    const auto [place, is_new] = layers_.try_emplace(layer, layers.size());
    for (std::optional<LayerId> part = layer; is_new && part; part = layers[*part].base) {
        place->second[*part] = 1;
    }
    return place->second;
}

const Relation& Index::links(FeatureId reference, bool is_output, bool is_backward) {
    auto& known = (is_output ? output_ : input_).links;
    if (const auto found = known.find({reference, is_backward}); found != known.end()) {
        return found->second;
    }
    const metamodel::Feature& feature = metamodel_.features[reference];
    std::vector<std::uint64_t> pairs;
    if (is_output) {
        for (const OutputLink& link : run_.links().first(known_links_)) {
            tick();
            if (link.reference == reference) {
                pairs.push_back(directed_pair(link.source, link.target, is_backward));
            }
            if (link.reference == feature.opposite) {
                pairs.push_back(directed_pair(link.target, link.source, is_backward));
            }
        }
    } else {
        const std::vector<ObjectId>& sources = entry({.type = feature.owner}).objects;
        pairs.reserve(sources.size());
        for (const ObjectId source : sources) {
            tick();
            for (const ObjectId target : run_.inputs().model.targets(source, reference)) {
                pairs.push_back(directed_pair(source, target, is_backward));
            }
        }
    }
    return known.try_emplace({reference, is_backward}, std::move(pairs)).first->second;
}

const Relation& Index::traces(const Node& output, bool is_backward) {
    Extent& known = entry(output);
    std::optional<Relation>& relation = known.traces[is_backward ? 1 : 0];
    if (!relation) {
        std::vector<std::uint64_t> pairs;
        pairs.reserve(2 * known.objects.size());
        for (const ObjectId object : known.objects) {
            tick();
            const Firing firing = run_.firing(run_.maker_of(object));
            const Rule& rule = rule_of(run_.transformation(), firing.rule);
            for (const NodeId node : rule.match.nodes) {
                if (!rule.nodes[node].is_output) {
                    pairs.push_back(directed_pair(firing.objects[node], object, is_backward));
                }
            }
        }
        relation.emplace(std::move(pairs));
    }
    return *relation;
}

const Forest& Index::forest() { return forest_ ? *forest_ : forest_.emplace(run_.inputs().model); }

}  // namespace lockstep::transform
