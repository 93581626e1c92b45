#include "transform/names.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::transform {
namespace {

/// In `a.name`, `a -name-> b` or `name = ...`, where the node may be called the same.
Location feature_name_in(const Location& part, std::string_view name) {
    const Location first = name_in(part, name);
    const Location rest{part.source, first.end, part.end};
    const std::string_view next = first ? trimmed(rest.text()).substr(0, 1) : "";
    return next == "." || (next == "-" && first.begin == part.begin) ? name_in(rest, name) : first;
}

}  // namespace

std::vector<metamodel::PackageId> packages_of(const Transformation& transformation, bool is_output) {
    std::vector<metamodel::PackageId> all;
    const auto add = [&](const auto& sources) {
        for (const auto& source : sources) {
            all.insert(all.end(), source.packages.begin(), source.packages.end());
        }
    };
    is_output ? add(transformation.layers) : add(transformation.ports);
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

std::vector<ClassId> classes_named(const metamodel::Metamodel& metamodel,
                                   std::span<const metamodel::PackageId> packages, std::string_view package,
                                   std::string_view name) {
    std::vector<ClassId> found;
    for (ClassId id = 0; id < metamodel.classes.size(); ++id) {
        const metamodel::Class& type = metamodel.classes[id];
        if (type.name == name && std::ranges::count(packages, type.package) > 0 &&
            (package.empty() || metamodel.packages[type.package].name == package)) {
            found.push_back(id);
        }
    }
    const auto is_built_in = [&](ClassId id) {
        return metamodel.packages[metamodel.classes[id].package].file == metamodel::ecore_uri;
    };
    if (!std::ranges::all_of(found, is_built_in)) {
        std::erase_if(found, is_built_in);
    }
    return found;
}

std::optional<ClassId> find_class(const metamodel::Metamodel& metamodel, std::span<const metamodel::PackageId> packages,
                                  std::string_view package, std::string_view name, const Location& location,
                                  Diagnostics& diagnostics) {
    const std::vector<ClassId> found = classes_named(metamodel, packages, package, name);
    if (found.size() == 1) {
        // The place may start with a node of the same name.
        const Location end{location.source, std::max(location.begin + name.size() + 2, location.end) - name.size() - 2,
                           location.end};
        note_use(name_in(end, name), name_in(metamodel.classes[found.front()].location, name));
        return found.front();
    }
    if (diagnostics.full()) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    for (const ClassId id : classes_named(metamodel, packages, "", name)) {
        const metamodel::Package& home = metamodel.packages[metamodel.classes[id].package];
        names.push_back(fmt::format("{} of {}", in_quotes(home.name), home.file));
    }
    if (!names.empty()) {
        diagnostics.error(location,
                          found.empty()
                              ? fmt::format("the package {} has no class {}", in_quotes(package), in_quotes(name))
                              : fmt::format("several classes are called {}", in_quotes(name)),
                          "that name is in the package " + listed(names, "and"));
        return std::nullopt;
    }
    for (const metamodel::Class& type : metamodel.classes) {
        if (std::ranges::count(packages, type.package) > 0) {
            names.push_back(type.name);
        }
    }
    std::vector<std::string> files;
    for (const metamodel::PackageId id : packages) {
        if (std::ranges::count(files, metamodel.packages[id].file) == 0) {
            files.push_back(metamodel.packages[id].file);
        }
    }
    diagnostics.error(location, fmt::format("there is no class {} in {}", in_quotes(name), listed(files, "or")),
                      suggestion(name, names));
    return std::nullopt;
}

std::vector<FeatureId> features_below(const metamodel::Metamodel& metamodel, ClassId type, std::string_view name) {
    std::vector<FeatureId> found;
    for (ClassId below = 0; below < metamodel.classes.size(); ++below) {
        const auto feature = metamodel.is_a(below, type) ? metamodel.find_feature(below, name) : std::nullopt;
        if (feature && std::ranges::count(found, *feature) == 0) {
            found.push_back(*feature);
        }
    }
    return found;
}

std::optional<FeatureId> find_feature(const metamodel::Metamodel& metamodel, ClassId type, std::string_view name,
                                      bool is_reference, const Location& location, Diagnostics& diagnostics) {
    const std::string& owner = metamodel.classes[type].name;
    const std::string_view wanted = is_reference ? "reference" : "attribute";
    const auto found = metamodel.find_feature(type, name);
    if (!found) {
        std::vector<std::string> names;
        for (const FeatureId id : features_below(metamodel, type, name)) {
            names.push_back(metamodel.classes[metamodel.features[id].owner].name);
        }
        std::string hint = names.empty() ? "" : fmt::format("only objects of {} have one", listed(names, "or"));
        names.clear();
        for (const FeatureId id : metamodel.classes[type].features) {
            if (metamodel.features[id].is_reference == is_reference) {
                names.push_back(metamodel.features[id].name);
            }
        }
        if (hint.empty()) {
            hint = suggestion(name, names, names.empty() ? "" : "it has " + listed(names, "and"));
        }
        diagnostics.error(location, fmt::format("{} has no {} {}", owner, wanted, in_quotes(name)), hint);
        return std::nullopt;
    }
    const metamodel::Feature& feature = metamodel.features[*found];
    note_use(feature_name_in(location, name), name_in(feature.location, name));
    if (feature.is_reference != is_reference) {
        diagnostics.error(location,
                          fmt::format("{}.{} is {}, not {}", owner, name, is_reference ? "an attribute" : "a reference",
                                      is_reference ? "a reference" : "an attribute"));
        return std::nullopt;
    }
    if (!is_reference && feature.upper > 1) {
        diagnostics.error(location, fmt::format("{}.{} holds several values, which is not supported here", owner, name),
                          "a term or a condition needs an attribute with at most one");
        return std::nullopt;
    }
    return found;
}

std::span<const ClassId> classes_of(const metamodel::Metamodel& metamodel, const Node& node) {
    const std::span<const ClassId> all = metamodel.classes[node.type].instances;
    return node.is_exact ? std::span<const ClassId>(std::ranges::equal_range(all, node.type)) : all;
}

bool share_class(std::span<const ClassId> first, std::span<const ClassId> second) {
    return std::ranges::any_of(first, [&](ClassId type) { return std::ranges::binary_search(second, type); });
}

}  // namespace lockstep::transform
