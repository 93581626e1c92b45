#include "metamodel/xmi/objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "metamodel/uri.hpp"

namespace lockstep::metamodel {

ObjectReader::ObjectReader(Model& model, Diagnostics& diagnostics, Budget& budget)
    : model_(model),
      metamodel_(model.metamodel()),
      diagnostics_(diagnostics),
      tick_(budget, "reading the model"),
      names_(metamodel_) {
    for (ClassId id = 0; id < metamodel_.classes.size(); ++id) {
        const Class& type = metamodel_.classes[id];
        classes_.try_emplace({metamodel_.packages[type.package].uri, type.name}, id);
    }
}

XmiFile ObjectReader::read(const std::string& path) {
    XmiFile file{xml::Document::from_file(path), {model_, names_}};
    for (const xml::Element& root : roots_of(file.document)) {
        const std::optional<xml::Attribute> written = root.type();
        if (const auto type =
                written ? class_named(written->as_name(), written->location()) : class_named(root, root.location())) {
            file.fragments.add_root(open(file, root, *type));
        }
        while (!open_.empty() && !diagnostics_.full()) {
            tick_();
            OpenObject& top = open_.back();
            if (top.next == top.children.size()) {
                open_.pop_back();
            } else {
                const xml::Element child = top.children[top.next];
                ++top.next;
                read_child(file, child);
            }
        }
        if (diagnostics_.full()) {
            break;
        }
    }
    diagnostics_.throw_if_errors();
    return file;
}

std::optional<ClassId> ObjectReader::find_class(std::string_view uri, std::string_view name) const {
    const auto found = classes_.find({uri, name});
    return found == classes_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ClassId> ObjectReader::class_named(const xml::Name& name, const Location& place) {
    if (const std::optional<ClassId> found = find_class(name.uri, name.name)) {
        return found;
    }
    std::vector<std::string> names;
    std::vector<ClassId> namesakes;
    for (ClassId id = 0; id < metamodel_.classes.size(); ++id) {
        const Class& type = metamodel_.classes[id];
        if (metamodel_.packages[type.package].uri == name.uri) {
            names.push_back(type.name);
        } else if (type.name == name.name) {
            namesakes.push_back(id);
        }
    }
    if (name.uri.empty() && namesakes.size() == 1) {  // as EMF saves a package without a prefix
        classes_[{name.uri, name.name}] = namesakes.front();
        return namesakes.front();
    }
    const std::string elsewhere =
        namesakes.empty() ? "give the metamodel that has it with --metamodel, or import it in the .lang"
                          : fmt::format("there is a class of that name in the namespace {}",
                                        in_quotes(metamodel_.packages[metamodel_.classes[namesakes[0]].package].uri));
    diagnostics_.error(place,
                       names.empty() && !name.uri.empty() ? "no metamodel has the namespace " + in_quotes(name.uri)
                                                          : "the metamodel has no class " + in_quotes(name.name),
                       suggestion(name.name, names, elsewhere));
    return std::nullopt;
}

std::optional<FeatureId> ObjectReader::feature_named(ObjectId object, std::string_view name, const Location& place) {
    const std::optional<FeatureId> found = names_.find(model_.class_of(object), name);
    if (found && metamodel_.features[*found].is_kept) {
        return found;
    }
    const Class& type = metamodel_.classes[model_.class_of(object)];
    const auto is_map = [&](FeatureId id) { return metamodel_.features[id].type.is_feature_map(); };
    if (!found) {
        std::vector<std::string> names(type.features.size());
        std::ranges::transform(type.features, names.begin(),
                               [&](FeatureId id) { return metamodel_.features[id].name; });
        diagnostics_.error(place, fmt::format("the class {} has no feature {}", in_quotes(type.name), in_quotes(name)),
                           suggestion(name, names, names.empty() ? "it has none" : "it has " + listed(names, "and")));
    } else if (std::ranges::any_of(type.features, is_map)) {
        diagnostics_.error(place,
                           fmt::format("{} is filled through a feature map, which is not supported", in_quotes(name)),
                           "in the metamodel, remove the map and make this an ordinary feature");
    } else {
        diagnostics_.warning(place, fmt::format("{} is derived or transient, so this is left out", in_quotes(name)),
                             "a model holds nothing in such a feature");
    }
    return std::nullopt;
}

void ObjectReader::report_misfit(FeatureId reference, ClassId type, const Location& place) {
    const Feature& feature = metamodel_.features[reference];
    diagnostics_.error(
        place,
        fmt::format("{} cannot hold an object of the class {}", in_quotes(feature.name),
                    in_quotes(metamodel_.classes[type].name)),
        "it takes objects of the class " + in_quotes(metamodel_.classes[feature.target.value_or(type)].name));
}

ObjectId ObjectReader::open(XmiFile& file, const xml::Element& element, ClassId type) {
    const ObjectId object = model_.add(type, element.location());
    open_.push_back({object, element.children()});
    for (const xml::Attribute& attribute : element.attributes()) {
        read_attribute(file, attribute);
    }
    if (!trimmed(element.text()).empty()) {
        diagnostics_.error(element.text_location(), "text stands directly in an object",
                           "a value belongs in an attribute, or in an element that names its feature");
    }
    return object;
}

void ObjectReader::read_attribute(XmiFile& file, const xml::Attribute& attribute) {
    const ObjectId object = open_.back().object;
    if (xml::is_xmi(attribute.uri) || attribute.uri == xml::xsi_namespace) {
        if (attribute.name == "id" && !file.fragments.add_id(attribute.value, object)) {
            diagnostics_.error(attribute.location(), "another object has the ID " + in_quotes(attribute.value),
                               "change one");
        }
        return;
    }
    const std::optional<FeatureId> id = feature_named(object, attribute.name, attribute.name_location());
    if (!id) {
        return;
    }
    const Feature& feature = metamodel_.features[*id];
    if (feature.is_reference) {
        add_links(file, *id, attribute);
    } else if (feature.upper == 1) {
        add_value(file, *id, attribute.value, attribute.location());
    } else {
        const Location place = attribute.location();
        for (const std::string_view word : xml::words(attribute.value)) {
            add_value(file, *id, word, place);
        }
    }
}

void ObjectReader::read_child(XmiFile& file, const xml::Element& child) {
    const auto id =
        xml::is_xmi(child.uri) ? std::nullopt : feature_named(open_.back().object, child.name, child.location());
    if (!id) {
        return;
    }
    const Feature& feature = metamodel_.features[*id];
    if (const auto nil = child.find("nil", xml::xsi_namespace); nil && (nil->value == "true" || nil->value == "1")) {
        if (!feature.is_reference && (feature.upper > 1 || feature.default_value)) {
            diagnostics_.error(
                nil->name_location(),
                fmt::format("a null {} is not supported", feature.upper > 1 ? "in a list" : "in place of a default"),
                "give a value, or remove the element");
        }
        return;
    }
    if (!feature.is_reference) {
        if (!child.children().empty() || !child.attributes().empty()) {
            diagnostics_.warning(child.location(),
                                 in_quotes(child.name) + " is an attribute, so only its text is read");
        }
        add_value(file, *id, child.text(), child.location());
    } else if (feature.is_containment) {
        read_part(file, child, *id);
    } else if (const std::optional<xml::Attribute> proxy = proxy_of(child)) {
        add_links(file, *id, *proxy);
    } else {
        diagnostics_.error(child.location(), in_quotes(child.name) + " is no containment, so no object can stand here",
                           "point at one with the attribute 'href'");
    }
}

void ObjectReader::read_part(XmiFile& file, const xml::Element& child, FeatureId reference) {
    const std::optional<xml::Attribute> written = child.type();
    const std::optional<ClassId> type =
        written ? class_named(written->as_name(), written->location()) : metamodel_.features[reference].target;
    if (const auto proxy = proxy_of(child); proxy && !(type && names_.find(*type, proxy->name))) {
        add_links(file, reference, *proxy);
    } else if (!type && !written) {
        diagnostics_.error(child.location(), "this object has no class", "give it an 'xsi:type'");
    } else if (type && !takes(reference, *type)) {
        report_misfit(reference, *type, child.location());
    } else if (type) {
        const ObjectId container = open_.back().object;
        const bool must_wait = std::ranges::count(open_.back().waiting, reference) > 0;
        const ObjectId part = open(file, child, *type);
        if (must_wait) {
            file.links.push_back({container, reference, {}, part});
        } else {
            model_.add_target(container, reference, part);
        }
    }
}

void ObjectReader::add_links(XmiFile& file, FeatureId reference, const xml::Attribute& uris) {
    OpenObject& top = open_.back();
    file.links.push_back({top.object, reference, uris});
    if (metamodel_.features[reference].is_containment && std::ranges::count(top.waiting, reference) == 0) {
        top.waiting.push_back(reference);
    }
}

void ObjectReader::add_value(XmiFile& file, FeatureId attribute, std::string_view text, const Location& place) {
    const ObjectId object = open_.back().object;
    const Feature& feature = metamodel_.features[attribute];
    const std::optional<std::string> value = feature.type.canonical(text);
    if (!value) {
        const std::vector<std::string>& literals = feature.type.literals;
        diagnostics_.error(place, fmt::format("{} is no value for {}", in_quotes(text), in_quotes(feature.name)),
                           literals.empty() ? "that takes values of the type " + in_quotes(feature.type.name)
                                            : suggestion(text, literals, "that takes " + listed(literals, "or")));
        return;
    }
    model_.add_value(object, attribute, *value);
    if (feature.is_id) {
        file.fragments.add_key(model_.value(object, attribute).value_or(""), object);  // `validate` reports repeats
    }
}

}  // namespace lockstep::metamodel
