#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "metamodel/text/syntax.hpp"
#include "metamodel/text/text.hpp"

namespace lockstep::metamodel {
namespace {

std::string bounds_text(const Feature& feature) {
    if (feature.upper == unbounded) {
        return feature.lower == 0 ? "[*]" : fmt::format("[{}..*]", feature.lower);
    }
    if (feature.lower == feature.upper) {
        return fmt::format("[{}]", feature.lower);
    }
    return feature.lower == 0 && feature.upper == 1 ? "" : fmt::format("[{}..{}]", feature.lower, feature.upper);
}

std::string keyword_safe(std::string_view name) { return as_word(name, syntax::keywords); }

/// Gives a number to each later one of the items that have one name in one scope.
template <class Item, class Scope>
void rename_namesakes(std::vector<Item>& items, const Scope& scope_of) {
    std::set<std::string> taken;
    std::ranges::transform(items, std::inserter(taken, taken.end()), &Item::name);
    std::set<std::pair<std::size_t, std::string>> seen;
    std::size_t number = 2;
    for (Item& item : items) {
        if (!seen.emplace(scope_of(item), item.name).second) {
            while (taken.contains(fmt::format("{}_{}", item.name, number))) {
                ++number;
            }
            item.name = fmt::format("{}_{}", item.name, number++);
        }
    }
}

/// Ecore may repeat names, and the text form may not. Models are not affected: they name a package by its URI, and have
/// no objects of a second class of one name.
Metamodel without_namesakes(Metamodel metamodel) {
    rename_namesakes(metamodel.packages, [](const Package&) { return 0; });
    rename_namesakes(metamodel.classes, [](const Class& type) { return type.package; });
    return metamodel;
}

class TextPrinter {
  public:
    explicit TextPrinter(const Metamodel& metamodel)
        : metamodel_(metamodel), bodies_(metamodel.classes.size()), sections_(metamodel.packages.size()) {
        for (const Class& type : metamodel.classes) {
            ++uses_[type.name];
        }
        for (const Feature& feature : metamodel.features) {
            if (!feature.is_reference && ecore_type(feature.type.name) != feature.type) {
                declare(feature.type, metamodel.classes[feature.owner].package);
            }
        }
    }

    std::string text() {
        for (const Feature& feature : metamodel_.features) {
            bodies_[feature.owner] += feature_line(feature);
        }
        for (ClassId id = 0; id < metamodel_.classes.size(); ++id) {
            sections_[metamodel_.classes[id].package] += class_text(id);
        }
        std::string result;
        for (PackageId id = 0; id < metamodel_.packages.size(); ++id) {
            const Package& package = metamodel_.packages[id];
            std::string name = as_qualified(package.name, "_", syntax::keywords);
            name = package.name.empty() ? as_string("") : name.substr(0, name.size() - 2);
            result += fmt::format("{}package {} uri {} prefix {}\n{}", id == 0 ? "" : "\n", name,
                                  as_string(package.uri), as_string(package.prefix), sections_[id]);
        }
        return result;
    }

  private:
    /// A type is declared where it is first used, under a name that nothing else has.
    void declare(const ValueType& type, PackageId package) {
        if (!name_of(type).empty()) {
            return;
        }
        std::string name = type.name;
        while (uses_.contains(name)) {
            name += '_';
        }
        ++uses_[name];
        name = keyword_safe(name);
        declared_.emplace(type.name, std::pair{type, name});
        std::vector<std::string> literals;
        std::set<std::string_view> seen;
        for (const std::string& literal : type.literals) {
            if (seen.insert(literal).second) {
                literals.push_back(keyword_safe(literal));
            }
        }
        sections_[package] += type.kind == ValueKind::enumeration
                                  ? fmt::format("\nenum {} {{ {} }}\n", name, fmt::join(literals, ", "))
                                  : fmt::format("\ndatatype {} {}\n", name, as_string(type.java_name));
    }

    std::string name_of(const ValueType& type) const {
        const auto [first, last] = declared_.equal_range(type.name);
        const auto found = std::find_if(first, last, [&](const auto& entry) { return entry.second.first == type; });
        return found == last ? "" : found->second.second;
    }

    std::string built_in(std::string_view name) const {
        const auto* alias =
            std::ranges::find_if(syntax::short_types, [&](const auto& entry) { return entry.second == name; });
        const std::string shown(alias == syntax::short_types.end() ? name : alias->first);
        return uses_.contains(shown) ? "Ecore." + shown : shown;
    }

    std::string class_name(ClassId id, ClassId from) const {
        const Class& type = metamodel_.classes[id];
        const bool is_clear = type.package == metamodel_.classes[from].package || uses_.at(type.name) == 1;
        return as_qualified(is_clear ? "" : metamodel_.packages[type.package].name, type.name, syntax::keywords);
    }

    std::string feature_line(const Feature& feature) const {
        std::string type = feature.target ? class_name(*feature.target, feature.owner) : name_of(feature.type);
        if (type.empty()) {
            type = built_in(feature.is_reference ? "EObject" : feature.type.name);
        }
        const bool has_default = feature.default_value && feature.default_value != feature.type.implied_default();
        return fmt::format("  {}{}: {}{}{}{}{}{}{}\n", feature.is_containment ? "contains " : "", as_word(feature.name),
                           type, bounds_text(feature), has_default ? " = " + as_string(*feature.default_value) : "",
                           feature.opposite ? " opposite " + as_word(metamodel_.features[*feature.opposite].name) : "",
                           feature.is_id ? " id" : "", feature.is_unique ? "" : " repeats",
                           feature.is_kept ? "" : " transient");
    }

    std::string class_text(ClassId id) const {
        const Class& type = metamodel_.classes[id];
        std::vector<std::string> supertypes(type.supertypes.size());
        std::ranges::transform(type.supertypes, supertypes.begin(), [&](ClassId each) { return class_name(each, id); });
        return fmt::format("\n{}class {}{}{}{}\n", type.is_abstract ? "abstract " : "", keyword_safe(type.name),
                           supertypes.empty() ? "" : " extends ", fmt::join(supertypes, ", "),
                           bodies_[id].empty() ? "" : " {\n" + bodies_[id] + "}");
    }

    const Metamodel& metamodel_;
    std::vector<std::string> bodies_;    // of classes
    std::vector<std::string> sections_;  // of packages
    std::map<std::string, std::size_t> uses_;
    std::multimap<std::string, std::pair<ValueType, std::string>> declared_;
};

}  // namespace

std::string to_text(const Metamodel& metamodel) { return TextPrinter(without_namesakes(metamodel)).text(); }

}  // namespace lockstep::metamodel
