#include "metamodel/model.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::metamodel {

Model::Model(std::shared_ptr<const Metamodel> metamodel) : metamodel_(std::move(metamodel)) {}

Model::Model(const Model& other)
    : metamodel_(other.metamodel_),
      objects_(other.objects_),
      slots_(other.slots_),
      sources_(other.sources_),
      uris_(other.uris_) {
    for (Slot& slot : slots_) {
        const Slot theirs = slot;
        slot.size = 0;
        for (std::uint32_t index = 0; index < theirs.size; ++index) {
            if (metamodel_->features[slot.feature].is_reference) {
                append(slot, static_cast<const ObjectId*>(theirs.items)[index]);
            } else {
                append(slot, stored(static_cast<const std::string_view*>(theirs.items)[index]));
            }
        }
    }
}

ObjectId Model::add(ClassId type, const Location& location) {
    Object& made = objects_.emplace_back();
    made.type = type;
    if (location) {
        if (sources_.empty() || sources_.back() != location.source) {
            sources_.push_back(location.source);
        }
        made.source = sources_.size() - 1;
        made.begin = location.begin;
        made.end = location.end;
    }
    return objects_.size() - 1;
}

Location Model::location_of(ObjectId object) const {
    const Object& found = objects_[object];
    return found.source == none ? Location() : Location{sources_[found.source], found.begin, found.end};
}

std::uint32_t Model::slot_of(ObjectId object, FeatureId feature) const {
    std::uint32_t slot = objects_[object].last_slot;
    while (slot != none && slots_[slot].feature != feature) {
        slot = slots_[slot].previous;
    }
    return slot;
}

Model::Slot& Model::slot_for(ObjectId object, FeatureId feature) {
    if (const std::uint32_t slot = slot_of(object, feature); slot != none) {
        return slots_[slot];
    }
    slots_.push_back({feature, objects_[object].last_slot});
    objects_[object].last_slot = slots_.size() - 1;
    return slots_.back();
}

std::string_view Model::stored(std::string_view text) {
    char* copy = static_cast<char*>(arena_->allocate(text.size(), 1));
    std::ranges::copy(text, copy);
    return {copy, text.size()};
}

template <class Item>
std::span<const Item> Model::items(ObjectId object, FeatureId feature) const {
    const std::uint32_t slot = slot_of(object, feature);
    return slot == none ? std::span<const Item>()
                        : std::span(static_cast<const Item*>(slots_[slot].items), slots_[slot].size);
}

template <class Item>
void Model::append(Slot& slot, Item item) {
    if (slot.size == 0 || std::has_single_bit(slot.size)) {
        void* room = arena_->allocate(std::bit_ceil(slot.size + 1) * sizeof(Item), alignof(Item));
        std::uninitialized_copy_n(static_cast<const Item*>(slot.items), slot.size, static_cast<Item*>(room));
        slot.items = room;
    }
    std::construct_at(static_cast<Item*>(slot.items) + slot.size, item);
    ++slot.size;
}

void Model::add_value(ObjectId object, FeatureId attribute, std::string_view text) {
    append(slot_for(object, attribute), stored(text));
}

std::vector<std::string_view> Model::values(ObjectId object, FeatureId attribute) const {
    const auto all = items<std::string_view>(object, attribute);
    return {all.begin(), all.end()};
}

std::optional<std::string_view> Model::value(ObjectId object, FeatureId attribute) const {
    const auto all = items<std::string_view>(object, attribute);
    if (all.empty()) {
        return metamodel_->features[attribute].default_value;
    }
    return all.front();
}

void Model::add_target(ObjectId source, FeatureId reference, ObjectId target) {
    Slot& slot = slot_for(source, reference);
    if (metamodel_->features[reference].is_containment && objects_[target].place.container == none) {
        objects_[target].place = {source, reference, slot.size};
    }
    append(slot, target);
}

std::span<const ObjectId> Model::targets(ObjectId source, FeatureId reference) const {
    return items<ObjectId>(source, reference);
}

std::optional<ObjectId> Model::container(ObjectId object) const {
    const ObjectId found = objects_[object].place.container;
    return found == none ? std::nullopt : std::optional(found);
}

std::optional<Place> Model::place_of(ObjectId object) const {
    return container(object) ? std::optional(objects_[object].place) : std::nullopt;
}

std::size_t Model::count(ObjectId object, FeatureId feature) const {
    const std::uint32_t slot = slot_of(object, feature);
    return slot == none ? 0 : slots_[slot].size;
}

std::vector<ObjectId> document_order(const Model& model) {
    const Metamodel& metamodel = model.metamodel();
    std::vector<ObjectId> order;
    std::vector<ObjectId> waiting;
    for (ObjectId object = model.size(); object > 0; --object) {
        if (!model.container(object - 1)) {
            waiting.push_back(object - 1);
        }
    }
    while (!waiting.empty()) {
        const ObjectId object = waiting.back();
        waiting.pop_back();
        order.push_back(object);
        const std::size_t before = waiting.size();
        for (const FeatureId feature : metamodel.classes[model.class_of(object)].features) {
            if (metamodel.features[feature].is_containment) {
                const std::span<const ObjectId> parts = model.targets(object, feature);
                for (std::uint32_t index = 0; index < parts.size(); ++index) {
                    if (model.place_of(parts[index]) == Place{object, feature, index}) {
                        waiting.push_back(parts[index]);
                    }
                }
            }
        }
        std::ranges::reverse(std::span(waiting).subspan(before));
    }
    return order;
}

Paths::Paths(const Model& model) : model_(model) {
    for (ObjectId object = 0; object < model.size(); ++object) {
        if (!model.container(object) && !model.uris().contains(object)) {
            roots_.push_back(object);
        }
    }
}

std::string Paths::of(ObjectId object) const {
    std::vector<Place> steps;
    for (auto place = model_.place_of(object); place && steps.size() < model_.size(); place = model_.place_of(object)) {
        steps.push_back(*place);
        object = place->container;
    }
    std::string path = "/";
    if (const auto elsewhere = model_.uris().find(object); elsewhere != model_.uris().end()) {
        path = elsewhere->second;
    } else if (roots_.size() > 1) {
        path += std::to_string(std::ranges::lower_bound(roots_, object) - roots_.begin());
    }
    std::ranges::reverse(steps);
    for (const Place& step : steps) {
        const Feature& feature = model_.metamodel().features[step.feature];
        path.append("/@").append(feature.name);
        if (feature.upper > 1 || model_.count(step.container, step.feature) > 1) {
            path.append(".").append(std::to_string(step.index));
        }
    }
    return path;
}

std::string path_of(const Model& model, ObjectId object) { return Paths(model).of(object); }

std::vector<MissingLink> missing_opposites(const Model& model, ObjectId first) {
    constexpr std::size_t longest_searched = 16;
    absl::flat_hash_set<std::tuple<ObjectId, FeatureId, ObjectId>> in_long_lists;
    const auto has = [&](ObjectId source, FeatureId reference, ObjectId target) {
        const std::span<const ObjectId> list = model.targets(source, reference);
        if (list.size() <= longest_searched) {
            return std::ranges::find(list, target) != list.end();
        }
        if (!in_long_lists.contains({source, reference, list.front()})) {
            std::ranges::for_each(list, [&](ObjectId each) { in_long_lists.insert({source, reference, each}); });
        }
        return in_long_lists.contains({source, reference, target});
    };
    std::vector<MissingLink> missing;
    for (ObjectId object = first; object < model.size(); ++object) {
        checkpoint();
        for (const FeatureId feature : model.metamodel().classes[model.class_of(object)].features) {
            if (const std::optional<FeatureId> opposite = model.metamodel().features[feature].opposite) {
                for (const ObjectId target : model.targets(object, feature)) {
                    if (!has(target, *opposite, object)) {
                        missing.push_back({target, *opposite, object});
                    }
                }
            }
        }
    }
    return missing;
}

std::string describe(const Model& model, ObjectId object) {
    constexpr std::size_t longest_name = 60;
    const Class& type = model.metamodel().classes[model.class_of(object)];
    std::string_view name;
    int best = 0;
    for (const FeatureId id : type.features) {
        const Feature& feature = model.metamodel().features[id];
        const bool is_like_one = feature.name.ends_with("Name") || feature.name.ends_with("name") ||
                                 feature.name == "id" || feature.name == "title" || feature.name == "label";
        const int rank = feature.name == "name" ? 3 : feature.is_id ? 2 : is_like_one ? 1 : 0;
        if (rank > best && !feature.is_reference && model.count(object, id) > 0) {
            best = rank;
            name = model.values(object, id).front();
        }
    }
    const std::string_view shown = first_characters(name, longest_name);
    return best == 0 ? type.name : fmt::format("{} \"{}{}\"", type.name, printable(shown), shown == name ? "" : "...");
}

}  // namespace lockstep::metamodel
