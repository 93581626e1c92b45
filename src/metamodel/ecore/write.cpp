#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "metamodel/files.hpp"
#include "metamodel/xml/characters.hpp"
#include "metamodel/xml/document.hpp"

namespace lockstep::metamodel {
namespace {

std::string setting_text(std::string_view name, std::string_view value) {
    std::string text = fmt::format(" {}=\"", name);
    xml::append_escaped(text, value);
    return text + '"';
}

class EcoreWriter {
  public:
    explicit EcoreWriter(const Metamodel& metamodel)
        : metamodel_(metamodel), packages_(metamodel.packages.size()), class_paths_(metamodel.classes.size()) {
        nest_packages();
        for (ClassId id = 0; id < metamodel.classes.size(); ++id) {
            packages_[metamodel.classes[id].package].classes.push_back(id);
        }
        type_paths_.resize(metamodel.features.size());
        for (Contents& package : packages_) {
            give_paths(package);
        }
        std::map<std::pair<ClassId, std::string_view>, std::size_t> namesakes;
        for (const Feature& feature : metamodel.features) {
            feature_paths_.push_back(
                path_to(class_paths_[feature.owner], feature.name, namesakes[{feature.owner, feature.name}]++));
        }
    }

    std::string write() {
        const std::string declarations =
            fmt::format(R"( xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="{}" xmlns:ecore="{}")",
                        xml::xsi_namespace, ecore_uri);
        out_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        if (roots_.size() == 1) {
            write_package(roots_.front(), "ecore:EPackage", declarations, 0);
            return out_;
        }
        line(0, "<xmi:XMI" + declarations + ">");
        for (const PackageId root : roots_) {
            write_package(root, "ecore:EPackage", "", 1);
        }
        return out_ + "</xmi:XMI>\n";
    }

  private:
    static std::string path_to(std::string_view outer, std::string_view name, std::size_t namesakes) {
        std::string path = fmt::format("{}/", outer);
        for (const char c : name) {
            const bool is_plain = (static_cast<unsigned char>(c) > ' ' &&
                                   std::string_view("\"#%&',/:<>@").find(c) == std::string_view::npos);
            path += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
        }
        return namesakes == 0 ? path : fmt::format("{}.{}", path, namesakes);
    }

    struct Contents {
        std::string name;
        std::string path;
        std::vector<ClassId> classes;
        std::vector<const ValueType*> types;
        std::vector<PackageId> packages;
        std::map<std::string, std::size_t> namesakes;

        std::string path_for(const std::string& part) { return path_to(path, part, namesakes[part]++); }
    };

    void nest_packages() {
        std::map<std::string_view, PackageId> by_name;
        for (PackageId id = 0; id < packages_.size(); ++id) {
            const std::string_view name = metamodel_.packages[id].name;
            const auto found = by_name.find(name.substr(0, name.rfind('.')));
            if (metamodel_.packages[id].file == ecore_uri) {
                packages_[id].path = fmt::format("{}#/", ecore_uri);
            } else if (found != by_name.end() && found->first != name) {
                packages_[id].name = name.substr(name.rfind('.') + 1);
                packages_[found->second].packages.push_back(id);
            } else {
                packages_[id].name = name;
                roots_.push_back(id);
            }
            by_name[name] = id;
        }
        for (std::size_t index = 0; index < roots_.size(); ++index) {
            packages_[roots_[index]].path = roots_.size() == 1 ? "#/" : fmt::format("#/{}", index);
        }
    }

    /// In the order of the file, by which namesakes are numbered.
    void give_paths(Contents& package) {
        for (const ClassId id : package.classes) {
            class_paths_[id] = package.path_for(metamodel_.classes[id].name);
        }
        for (const ClassId id : package.classes) {
            for (const FeatureId feature : own_features(id)) {
                type_paths_[feature] = type_path(metamodel_.features[feature].type, package);
            }
        }
        for (const PackageId inner : package.packages) {
            packages_[inner].path = package.path_for(packages_[inner].name);
        }
    }

    std::vector<FeatureId> own_features(ClassId id) const {
        std::vector<FeatureId> own = metamodel_.classes[id].features;
        std::erase_if(own, [&](FeatureId feature) { return metamodel_.features[feature].owner != id; });
        return own;
    }

    void line(std::size_t depth, std::string_view text) { out_.append(2 * depth, ' ').append(text).append("\n"); }

    void write_package(PackageId id, std::string_view tag, std::string_view declarations, std::size_t depth) {
        const Package& package = metamodel_.packages[id];
        const Contents& contents = packages_[id];
        line(depth, fmt::format("<{}{}{}{}{}>", tag, declarations, setting_text("name", contents.name),
                                setting_text("nsURI", package.uri),
                                setting_text("nsPrefix", package.prefix.empty() ? contents.name : package.prefix)));
        for (const ClassId type : contents.classes) {
            write_class(type, depth + 1);
        }
        for (const ValueType* type : contents.types) {
            write_type(*type, depth + 1);
        }
        for (const PackageId inner : contents.packages) {
            write_package(inner, "eSubpackages", "", depth + 1);
        }
        line(depth, fmt::format("</{}>", tag));
    }

    void write_class(ClassId id, std::size_t depth) {
        const Class& type = metamodel_.classes[id];
        std::string supertypes;
        for (const ClassId supertype : type.supertypes) {
            supertypes.append(supertypes.empty() ? "" : " ").append(class_paths_[supertype]);
        }
        const std::vector<FeatureId> own = own_features(id);
        line(depth,
             fmt::format(R"(<eClassifiers xsi:type="ecore:EClass"{}{}{}{}>)", setting_text("name", type.name),
                         type.is_abstract ? R"( abstract="true")" : "",
                         supertypes.empty() ? "" : setting_text("eSuperTypes", supertypes), own.empty() ? "/" : ""));
        for (const FeatureId feature : own) {
            line(depth + 1, feature_element(feature));
        }
        if (!own.empty()) {
            line(depth, "</eClassifiers>");
        }
    }

    std::string feature_element(FeatureId id) const {
        const Feature& feature = metamodel_.features[id];
        std::string text = fmt::format(R"(<eStructuralFeatures xsi:type="ecore:{}")",
                                       feature.is_reference ? "EReference" : "EAttribute");
        const auto add = [&](bool is_wanted, std::string_view name, std::string_view value) {
            text += is_wanted ? setting_text(name, value) : "";
        };
        add(true, "name", feature.name);
        add(!feature.is_unique, "unique", "false");
        add(feature.lower != 0, "lowerBound", std::to_string(feature.lower));
        add(feature.upper != 1, "upperBound", feature.upper == unbounded ? "-1" : std::to_string(feature.upper));
        add(true, "eType", feature.is_reference ? target_path(feature) : type_paths_[id]);
        add(!feature.is_kept, "transient", "true");
        add(feature.default_value && feature.default_value != feature.type.implied_default(), "defaultValueLiteral",
            feature.default_value.value_or(""));
        add(feature.is_id, "iD", "true");
        add(feature.is_containment, "containment", "true");
        add(feature.opposite.has_value(), "eOpposite", feature.opposite ? feature_paths_[*feature.opposite] : "");
        return text + "/>";
    }

    std::string target_path(const Feature& reference) const {
        const std::string path =
            reference.target ? class_paths_[*reference.target] : fmt::format("{}#//EObject", ecore_uri);
        return path.starts_with('#') ? path : "ecore:EClass " + path;
    }

    /// A type that is not Ecore's goes into the first package that uses it.
    std::string type_path(const ValueType& type, Contents& package) {
        if (ecore_type(type.name) == type) {
            return fmt::format("ecore:EDataType {}#//{}", ecore_uri, type.name);
        }
        const auto [entry, is_new] = own_types_.try_emplace({type.name, type.java_name, type.literals});
        if (is_new) {
            package.types.push_back(&type);
            entry->second = package.path_for(type.name);
        }
        return entry->second;
    }

    void write_type(const ValueType& type, std::size_t depth) {
        const std::string name = setting_text("name", type.name);
        if (type.kind != ValueKind::enumeration) {
            line(depth, fmt::format(R"(<eClassifiers xsi:type="ecore:EDataType"{}{}/>)", name,
                                    setting_text("instanceClassName", type.java_name)));
            return;
        }
        line(depth, fmt::format(R"(<eClassifiers xsi:type="ecore:EEnum"{}>)", name));
        for (std::size_t index = 0; index < type.literals.size(); ++index) {
            const std::string& literal = type.literals[index];
            const bool is_plain = xml::is_name(literal) && literal.find_first_of("-.") == std::string::npos;
            line(depth + 1, fmt::format(R"(<eLiterals{} value="{}"{}/>)",
                                        setting_text("name", is_plain ? literal : fmt::format("literal_{}", index)),
                                        index, is_plain ? "" : setting_text("literal", literal)));
        }
        line(depth, "</eClassifiers>");
    }

    const Metamodel& metamodel_;
    std::vector<Contents> packages_;
    std::vector<PackageId> roots_;
    std::vector<std::string> class_paths_;
    std::vector<std::string> feature_paths_;
    std::vector<std::string> type_paths_;  // of each feature
    std::map<std::tuple<std::string, std::string, std::vector<std::string>>, std::string> own_types_;
    std::string out_;
};

}  // namespace

std::string to_ecore(const Metamodel& metamodel) { return EcoreWriter(metamodel).write(); }

}  // namespace lockstep::metamodel
