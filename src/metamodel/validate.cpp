#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "metamodel/files.hpp"

namespace lockstep::metamodel {
namespace {

template <class Item>
std::optional<Item> repeated_item(std::span<const Item> list) {
    if (list.size() < 2) {
        return std::nullopt;
    }
    std::vector<Item> sorted(list.begin(), list.end());
    std::ranges::sort(sorted);
    const auto found = std::ranges::adjacent_find(sorted);
    return found == sorted.end() ? std::nullopt : std::optional(*found);
}

class Validator {
  public:
    Validator(const Model& model, Diagnostics& diagnostics)
        : model_(model), metamodel_(model.metamodel()), diagnostics_(diagnostics) {}

    void check(ObjectId first) {
        for (ObjectId object = first; object < model_.size() && !diagnostics_.full(); ++object) {
            checkpoint();
            check_object(object);
        }
        for (const auto& [source, reference, target] : missing_opposites(model_, first)) {
            if (!diagnostics_.full()) {
                const Feature& back = metamodel_.features[reference];
                report(source, fmt::format("lacks {} in {}", describe(model_, target), in_quotes(back.name)),
                       "that object refers to this one through the opposite");
            }
        }
        check_cycles(first);
    }

  private:
    void report(ObjectId object, std::string_view fault, std::string hint) {
        diagnostics_.error(model_.location_of(object), fmt::format("{} {}", describe(model_, object), fault),
                           std::move(hint));
    }

    void check_object(ObjectId object) {
        const Class& type = metamodel_.classes[model_.class_of(object)];
        if (type.is_abstract) {
            std::vector<std::string> names(type.instances.size());
            std::ranges::transform(type.instances, names.begin(),
                                   [&](ClassId id) { return in_quotes(metamodel_.classes[id].name); });
            report(
                object, "has an abstract class",
                names.empty() ? "no concrete class inherits from it" : "give it the xsi:type " + listed(names, "or"));
        }
        for (const FeatureId id : type.features) {
            const Feature& feature = metamodel_.features[id];
            const std::size_t count = model_.count(object, id);
            check_bounds(object, feature, count);
            if (count > 0 && feature.is_reference) {
                check_targets(object, id);
            } else if (count > 0) {
                check_values(object, id);
            }
            if (feature.is_id && feature.is_kept) {
                check_id(object, id);
            }
        }
    }

    void check_bounds(ObjectId object, const Feature& feature, std::size_t count) {
        const bool is_few =
            feature.is_kept && std::max<std::size_t>(count, feature.default_value ? 1 : 0) < feature.lower;
        if (!is_few && count <= (feature.is_kept ? feature.upper : 0)) {
            return;
        }
        const std::string name = in_quotes(feature.name);
        report(object,
               count == 0 ? "has no " + name
                          : fmt::format("has {} {}{} in {}", count, feature.is_reference ? "object" : "value",
                                        count == 1 ? "" : "s", name),
               !feature.is_kept ? "that feature is derived or transient"
               : is_few         ? fmt::format("the metamodel asks for at least {}", feature.lower)
                                : fmt::format("the metamodel allows at most {}{}", feature.upper,
                                      feature.opposite ? ", with those that come through its opposite" : ""));
    }

    void check_targets(ObjectId object, FeatureId id) {
        const Feature& feature = metamodel_.features[id];
        const std::span<const ObjectId> list = model_.targets(object, id);
        for (std::uint32_t index = 0; index < list.size() && !diagnostics_.full(); ++index) {
            const ObjectId target = list[index];
            if (feature.target && !metamodel_.is_a(model_.class_of(target), *feature.target)) {
                report(object, fmt::format("has {} in {}", describe(model_, target), in_quotes(feature.name)),
                       "that takes objects of the class " + in_quotes(metamodel_.classes[*feature.target].name));
            }
            if (feature.is_containment && model_.place_of(target) != Place{object, id, index}) {
                report(
                    target, "is contained twice",
                    fmt::format("the second time is in {} of {}", in_quotes(feature.name), describe(model_, object)));
            }
        }
        if (const auto twice = feature.is_unique && !feature.is_containment ? repeated_item(list) : std::nullopt) {
            report(object, fmt::format("has {} twice in {}", describe(model_, *twice), in_quotes(feature.name)),
                   "remove one; the feature is unique");
        }
    }

    void check_values(ObjectId object, FeatureId id) {
        const Feature& feature = metamodel_.features[id];
        const std::vector<std::string_view> list = model_.values(object, id);
        for (const std::string_view value : list) {
            if (feature.type.canonical(value) != value) {
                report(object, fmt::format("has {} in {}", in_quotes(value), in_quotes(feature.name)),
                       "that takes values of the type " + in_quotes(feature.type.name));
            }
        }
        if (const auto twice = feature.is_unique ? repeated_item(std::span(list)) : std::nullopt) {
            report(object, fmt::format("has {} twice in {}", in_quotes(*twice), in_quotes(feature.name)),
                   "remove one; the feature is unique");
        }
    }

    void check_id(ObjectId object, FeatureId attribute) {
        if (const std::optional<std::string_view> id = model_.value(object, attribute)) {
            const ObjectId owner = owners_.try_emplace(*id, object).first->second;
            if (owner != object) {
                const Location there = model_.location_of(owner);
                report(object, fmt::format("has the ID {}, as another object does", in_quotes(*id)),
                       there ? fmt::format("the other is on line {} of {}", there.position().line, there.source->name())
                             : "change one");
            }
        }
    }

    void check_cycles(ObjectId first) {
        std::vector<ObjectId> reached_from(model_.size(), unbounded);
        for (ObjectId start = first; start < model_.size() && !diagnostics_.full(); ++start) {
            std::optional<ObjectId> object = start;
            for (; object && reached_from[*object] == unbounded; object = model_.container(*object)) {
                reached_from[*object] = start;
            }
            if (object && reached_from[*object] == start) {
                report(*object, "contains itself", "containment must form trees");
            }
        }
    }

    const Model& model_;
    const Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    absl::flat_hash_map<std::string_view, ObjectId> owners_;  // of IDs
};

}  // namespace

void validate(const Model& model, Diagnostics& diagnostics, ObjectId first) {
    Validator(model, diagnostics).check(first);
}

}  // namespace lockstep::metamodel
