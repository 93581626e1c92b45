#include "metamodel/ecore/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "metamodel/ecore/read.hpp"

namespace lockstep::metamodel {
namespace {

using Kind = Declared::Kind;

constexpr std::string_view schema_uri = "http://www.eclipse.org/emf/2003/XMLType";

constexpr std::string_view in_package = "name nsURI nsPrefix eClassifiers eSubpackages eAnnotations";
constexpr std::string_view in_classifier =
    "name abstract interface eSuperTypes eStructuralFeatures eOperations eAnnotations eLiterals instanceClassName "
    "instanceTypeName serializable eTypeParameters eGenericSuperTypes";
constexpr std::string_view in_feature =
    "name eType upperBound lowerBound containment eOpposite eAnnotations eGenericType ordered unique changeable "
    "volatile transient derived unsettable defaultValueLiteral iD resolveProxies eKeys";

std::string_view last_segment(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view java_name_of(const xml::Element& element) {
    const std::string_view generic = element.value("instanceTypeName");
    return generic.empty() ? element.value("instanceClassName") : generic.substr(0, generic.find('<'));
}

}  // namespace

Location name_place(const xml::Element& element) {
    const std::optional<xml::Attribute> name = element.find("name");
    return name ? name->location() : element.location();
}

Declarations::File& Declarations::file_at(const std::string& path) {
    const std::string identity = identity_of(path);
    if (!by_name_.contains(identity)) {
        by_name_[identity] = &add(xml::Document::from_file(path), path);
    }
    return *by_name_[identity];
}

Declarations::File& Declarations::add(xml::Document document, const std::string& name) {
    files_.push_back({std::move(document), name});
    File& file = files_.back();
    by_name_[name] = &file;
    const std::vector<xml::Element> roots = roots_of(file.document);
    if (roots.empty()) {
        diagnostics_.error(file.document.root().location(), "this file has no package");
    }
    for (std::size_t index = 0; index < roots.size(); ++index) {
        const xml::Element& root = roots[index];
        const std::string key = fmt::format("/{}", index);
        if (root.uri != ecore_uri || root.name != "EPackage") {
            diagnostics_.error(root.location(), "this is not a package of Ecore",
                               fmt::format("a metamodel is an 'EPackage' of the namespace {}", ecore_uri));
            continue;
        }
        const auto [first, is_new] =
            roots_.try_emplace({std::string(root.value("nsURI")), std::string(root.value("name"))}, &file, key);
        if (is_new || root.value("nsURI").empty()) {
            add_package(file, root, {key, key}, "", 1);
            continue;
        }
        file.stand_ins[key] = first->second;
        const File& other = *first->second.first;
        if (&other != &file && roots.size() == 1) {
            file.packages = other.packages;
        }
        if (&other == &file || other.document.root().location().source->text() != root.location().source->text()) {
            diagnostics_.warning(name_place(root),
                                 "this package is left out, since one of its name and nsURI came first",
                                 "that one is in " + other.name);
        }
    }
    return file;
}

std::vector<std::pair<xml::Element, Declarations::Keys>> Declarations::parts(const xml::Element& element,
                                                                             const Keys& keys, std::string_view known) {
    checkpoint();
    const std::vector<std::string_view> names = xml::words(known);
    const auto check = [&](std::string_view name, const Location& place) {
        if (std::ranges::find(names, name) == names.end()) {
            diagnostics_.warning(place, fmt::format("Ecore has no {} here, so it is left out", in_quotes(name)),
                                 suggestion(name, std::vector<std::string>(names.begin(), names.end())));
        }
    };
    for (const xml::Attribute& attribute : element.attributes()) {
        if (attribute.uri.empty()) {
            check(attribute.name, attribute.name_location());
        }
    }
    std::vector<std::pair<xml::Element, Keys>> all;
    std::map<std::string_view, std::size_t> with_name;
    std::map<std::string_view, std::size_t> with_tag;
    for (const xml::Element& child : element.children()) {
        if (!xml::is_xmi(child.uri)) {
            check(child.name, child.location());
        }
        const std::string_view name = child.value("name");
        const std::size_t namesakes = with_name[name]++;
        all.emplace_back(child, Keys{namesakes == 0 ? fmt::format("{}/{}", keys.named, name)
                                                    : fmt::format("{}/{}.{}", keys.named, name, namesakes),
                                     fmt::format("{}/@{}.{}", keys.numbered, child.name, with_tag[child.name]++)});
    }
    return all;
}

void Declarations::enter(File& file, const Keys& keys, const Declared& declared) {
    file.declared.try_emplace(keys.named, declared);
    file.declared.try_emplace(keys.numbered, declared);
    if (const std::optional<xml::Attribute> id = xmi_id_of(declared.element)) {
        file.declared.try_emplace(std::string(id->value), declared);
    }
}

std::optional<std::string> Declarations::setting(const xml::Element& element, std::string_view name,
                                                 std::string_view type) {
    const std::optional<xml::Attribute> written = element.find(name);
    if (!written) {
        return std::nullopt;
    }
    std::optional<std::string> value = ecore_type(type).value_or(ValueType()).canonical(written->value);
    if (!value) {
        diagnostics_.error(written->location(), fmt::format("{} is no value for '{}'", in_quotes(written->value), name),
                           type == "EInt" ? "write a whole number; -1 is no bound" : "write 'true' or 'false'");
    }
    return value;
}

bool Declarations::flag(const xml::Element& element, std::string_view name, bool otherwise) {
    const std::optional<std::string> value = setting(element, name, "EBoolean");
    return value ? *value == "true" : otherwise;
}

void Declarations::add_package(File& file, const xml::Element& element, const Keys& keys, const std::string& outer,
                               std::size_t depth) {
    if (depth > max_package_depth) {
        throw InputError(element.location(), fmt::format("packages are nested more than {} deep", max_package_depth),
                         "that is the limit");
    }
    const PackageId id = metamodel_.packages.size();
    const std::string name = outer + std::string(element.value("name"));
    metamodel_.packages.push_back({name, std::string(element.value("nsURI")), std::string(element.value("nsPrefix")),
                                   file.name, name_place(element)});
    file.packages.push_back(id);
    by_namespace_.try_emplace(metamodel_.packages[id].uri, &file);
    for (const auto& [part, part_keys] : parts(element, keys, in_package)) {
        if (part.name == "eClassifiers") {
            add_classifier(file, part, part_keys, id);
        } else if (part.name == "eSubpackages") {
            add_package(file, part, part_keys, name + ".", depth + 1);
        }
    }
}

Declared Declarations::add_type(ValueType type, const xml::Element& element) {
    types.push_back(std::move(type));
    return {Kind::data_type, static_cast<std::uint32_t>(types.size() - 1), element};
}

void Declarations::add_classifier(File& file, const xml::Element& element, const Keys& keys, PackageId package) {
    const std::optional<xml::Attribute> written = element.type();
    const std::string_view kind = written ? written->as_name().name : "";
    const std::string name(element.value("name"));
    const auto all = parts(element, keys, in_classifier);
    if (kind == "EDataType") {
        enter(file, keys, add_type(data_type(name, java_name_of(element)), element));
        named_types_.push_back({package, types.back()});
    } else if (kind == "EEnum") {
        ValueType type{ValueKind::enumeration, name, name};
        for (const xml::Element& literal : element.children("eLiterals")) {
            type.literals.emplace_back(literal.value(literal.find("literal") ? "literal" : "name"));
        }
        enter(file, keys, add_type(std::move(type), element));
        named_types_.push_back({package, types.back()});
    } else if (kind == "EClass") {
        const ClassId id = metamodel_.classes.size();
        metamodel_.classes.push_back(
            {name, package, flag(element, "abstract") || flag(element, "interface"), {}, name_place(element)});
        members.push_back({Kind::a_class, id, element});
        enter(file, keys, members.back());
        for (const auto& [part, part_keys] : all) {
            if (part.name == "eStructuralFeatures") {
                add_feature(file, part, part_keys, id);
            } else if (part.name == "eTypeParameters") {
                enter(file, part_keys, {Kind::type_parameter, 0, part});
            }
        }
    } else {
        diagnostics_.error(written ? written->location() : element.location(),
                           fmt::format("{} is no class, data type or enumeration", in_quotes(name)),
                           "give it the xsi:type 'ecore:EClass', 'ecore:EDataType' or 'ecore:EEnum'");
    }
}

void Declarations::add_feature(File& file, const xml::Element& element, const Keys& keys, ClassId owner) {
    parts(element, keys, in_feature);
    const std::optional<xml::Attribute> kind = element.type();
    const int upper = std::stoi(setting(element, "upperBound", "EInt").value_or("1"));
    Feature feature{.name = std::string(element.value("name")),
                    .owner = owner,
                    .is_reference = kind && kind->as_name().name == "EReference",
                    .upper = upper < 0 ? unbounded : static_cast<std::uint32_t>(upper),
                    .is_unique = flag(element, "unique", true),
                    .is_kept = !flag(element, "derived") && !flag(element, "transient"),
                    .is_id = flag(element, "iD"),
                    .is_containment = flag(element, "containment"),
                    .location = name_place(element)};
    feature.lower = std::max(0, std::stoi(setting(element, "lowerBound", "EInt").value_or("0")));
    if (const std::optional<xml::Attribute> written = element.find("defaultValueLiteral")) {
        feature.default_value = written->value;
    }
    members.push_back({Kind::feature, static_cast<FeatureId>(metamodel_.features.size()), element});
    metamodel_.features.push_back(std::move(feature));
    enter(file, keys, members.back());
}

Declarations::File* Declarations::file_of(const Uri& uri) {
    if (uri.file.empty()) {
        return by_name_.at(uri.attribute.location().source->name());
    }
    if (const auto known = by_namespace_.find(uri.is_in_ecore() ? ecore_uri : uri.file); known != by_namespace_.end()) {
        return known->second;
    }
    if (uri.is_in_ecore()) {
        return &add(xml::Document(built_in_ecore()), std::string(ecore_uri));
    }
    if (const std::optional<std::string> path = uri.local_file()) {
        return &file_at(*path);
    }
    const std::string name = unescaped(last_segment(uri.file));
    const auto namesake = std::ranges::find(files_, name, [](const File& file) { return last_segment(file.name); });
    return namesake == files_.end() ? nullptr : &*namesake;
}

std::optional<Declared> Declarations::find(const Uri& uri) {
    const std::string_view name = last_segment(uri.fragment);
    if (uri.is_in_ecore() && uri.fragment == "//EObject") {
        return Declared();
    }
    if (const auto type = uri.is_in_ecore() ? ecore_type(name) : std::nullopt) {
        return add_type(*type);
    }
    if (uri.file == schema_uri && !by_namespace_.contains(schema_uri) && name != "AnyType") {
        return add_type(schema_type(name));
    }
    File* file = file_of(uri);
    if (file == nullptr) {
        diagnostics_.error(uri.location(), fmt::format("the metamodel {} is not there", in_quotes(uri.file)),
                           "give its file with --metamodel; nothing is fetched");
        return std::nullopt;
    }
    std::string key = unescaped(uri.fragment);
    key.insert(std::min<std::size_t>(key.size(), 1), key.starts_with("//") ? "0" : "");
    if (const auto other = file->stand_ins.find(key.substr(0, key.find('/', 1))); other != file->stand_ins.end()) {
        key.replace(0, other->first.size(), other->second.second);
        file = other->second.first;
    }
    const auto found = file->declared.find(key);
    if (found == file->declared.end()) {
        diagnostics_.error(uri.location(), fmt::format("{} points at nothing", in_quotes(uri.whole)),
                           fmt::format("{} declares no {} there", file->name, in_quotes(name)));
        return std::nullopt;
    }
    return found->second;
}

}  // namespace lockstep::metamodel
