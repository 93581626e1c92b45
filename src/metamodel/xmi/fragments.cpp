#include "metamodel/xmi/fragments.hpp"

#include <algorithm>
#include <charconv>

#include "metamodel/uri.hpp"

namespace lockstep::metamodel {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::optional<ObjectId> item_at(std::span<const ObjectId> list, std::string_view written) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(written.data(), written.data() + written.size(), index);
    const bool is_number = written.empty() || (error == std::errc() && end == written.data() + written.size());
    return is_number && index < list.size() ? std::optional(list[index]) : std::nullopt;
}

/// Removes the text up to `end`, and that character too.
std::string_view take_until(std::string_view& text, std::size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

/// Takes `'a'`, `null` or `['a','b']`, and gives it as `Fragments::key_values` does.
std::string take_key_value(std::string_view& text) {
    const bool is_list = text.starts_with('[');
    text.remove_prefix(is_list ? 1 : 0);
    std::string values;
    while (text.starts_with('\'') || text.starts_with('"')) {
        const char quote = text.front();
        text.remove_prefix(1);
        values.append(unescaped(take_until(text, text.find(quote)))).push_back('\1');
        text.remove_prefix(is_list && text.starts_with(',') ? 1 : 0);
    }
    take_until(text, text.find(','));
    return values + '\2';
}

}  // namespace

std::optional<FeatureId> FeatureNames::find(ClassId type, std::string_view name) {
    auto& table = tables_[type];
    if (table.empty()) {
        for (const FeatureId id : metamodel_.classes[type].features) {
            table.try_emplace(metamodel_.features[id].name, id);
        }
    }
    const auto found = table.find(name);
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ObjectId> Fragments::find(std::string_view fragment) {
    if (!fragment.starts_with('/')) {
        const std::optional<ObjectId> found = by_id(fragment);
        return found ? found : by_id(unescaped(fragment));
    }
    fragment.remove_prefix(1);
    std::optional<ObjectId> object = item_at(roots_, take_until(fragment, fragment.find('/')));
    while (object && !fragment.empty()) {
        object = step(*object, take_until(fragment, fragment.find('/')));
    }
    return object;
}

std::optional<ObjectId> Fragments::by_id(std::string_view id) const {
    for (const auto* table : {&ids_, &keys_}) {
        if (const auto found = table->find(id); found != table->end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

std::optional<ObjectId> Fragments::step(ObjectId object, std::string_view segment) {
    if (!segment.starts_with('@')) {
        return by_name(object, segment);
    }
    segment.remove_prefix(1);
    const bool has_keys = segment.ends_with(']');
    const bool is_whole = names_.find(model_.class_of(object), segment).has_value();
    const std::string_view name = take_until(segment, is_whole   ? nowhere
                                                      : has_keys ? segment.find('[')
                                                                 : segment.rfind('.'));
    const std::optional<FeatureId> feature = names_.find(model_.class_of(object), name);
    if (!feature || !model_.metamodel().features[*feature].is_containment) {
        return std::nullopt;
    }
    return has_keys ? by_keys(object, *feature, segment.substr(0, segment.size() - 1))
                    : item_at(model_.targets(object, *feature), segment);
}

/// As in an Ecore file: `Name`, `Name.1` for the second of that name, and `%source%` for an annotation.
std::optional<ObjectId> Fragments::by_name(ObjectId object, std::string_view segment) {
    const Metamodel& metamodel = model_.metamodel();
    absl::flat_hash_map<std::string, std::size_t> namesakes;
    const auto enter = [&](ObjectId part) {
        const std::optional<FeatureId> named = names_.find(model_.class_of(part), "name");
        const std::optional<FeatureId> feature = named ? named : names_.find(model_.class_of(part), "source");
        if (feature && !metamodel.features[*feature].is_reference) {
            const std::string mark = named ? "" : "%";
            const std::string name = mark + std::string(model_.value(part, *feature).value_or("")) + mark;
            const std::size_t before = namesakes[name]++;
            parts_.try_emplace({object, "", before == 0 ? name : name + "." + std::to_string(before)}, part);
        }
    };
    if (indexed_.emplace(object, "").second) {
        for (const FeatureId feature : metamodel.classes[model_.class_of(object)].features) {
            if (metamodel.features[feature].is_containment) {
                std::ranges::for_each(model_.targets(object, feature), enter);
            }
        }
    }
    auto found = parts_.find({object, "", unescaped(segment)});
    if (found == parts_.end() && segment.starts_with('%')) {
        found = parts_.find({object, "", "%" + unescaped(segment.substr(1))});
    }
    return found == parts_.end() ? std::nullopt : std::optional(found->second);
}

std::string Fragments::key_values(ObjectId object, const std::vector<std::string_view>& keys) {
    std::string values;
    for (const std::string_view key : keys) {
        const std::optional<FeatureId> feature = names_.find(model_.class_of(object), key);
        if (!feature || model_.metamodel().features[*feature].is_reference) {
            return {};
        }
        std::vector<std::string_view> all = model_.values(object, *feature);
        if (const auto implied = model_.value(object, *feature); implied && all.empty()) {
            all.push_back(*implied);
        }
        for (const std::string_view value : all) {
            values.append(value).push_back('\1');
        }
        values += '\2';
    }
    return values;
}

std::optional<ObjectId> Fragments::by_keys(ObjectId object, FeatureId reference, std::string_view keys) {
    std::vector<std::string_view> names;
    std::string index = std::to_string(reference);
    std::string wanted;
    while (!keys.empty()) {
        names.push_back(take_until(keys, keys.find('=')));
        index.append(",").append(names.back());
        wanted += take_key_value(keys);
    }
    if (indexed_.emplace(object, index).second) {
        for (const ObjectId part : model_.targets(object, reference)) {
            parts_.try_emplace({object, index, key_values(part, names)}, part);
        }
    }
    const auto found = parts_.find({object, index, wanted});
    return found == parts_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace lockstep::metamodel
