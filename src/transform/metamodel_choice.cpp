#include "transform/metamodel_choice.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "transform/names.hpp"

namespace lockstep::transform {
namespace {

using metamodel::PackageId;

/// The sources that share one metamodel.
struct MetamodelUsers {
    std::vector<std::size_t> sources;
    std::string file;
};

bool is_one_file(const std::string& first, const std::string& second) {
    std::error_code ignored;
    return first == second || std::filesystem::equivalent(first, second, ignored);
}

std::filesystem::path with_slashes(std::string written) {
    std::ranges::replace(written, '\\', '/');
    return written;
}

/// Editors save paths from the folder of their project, so ever shorter ends of the path are tried.
std::optional<std::string> locate_metamodel(const draft::Transformation& draft, const draft::Source& source,
                                            Diagnostics& diagnostics) {
    const std::filesystem::path folder = std::filesystem::path(draft.file).parent_path();
    std::string rest = draft.is_lenient ? with_slashes(source.metamodel_path).string() : source.metamodel_path;
    for (bool is_whole = true; !rest.empty(); is_whole = false) {
        std::error_code ignored;
        std::string path = (folder / rest).string();
        if (std::filesystem::is_regular_file(path, ignored)) {
            if (!is_whole) {
                diagnostics.warning(source.metamodel_location,
                                    fmt::format("there is no metamodel {}", in_quotes(source.metamodel_path)),
                                    fmt::format("{} is read in its place", path));
            }
            return path;
        }
        const std::size_t slash = rest.find('/');
        rest.erase(0, slash == std::string::npos || !draft.is_lenient ? rest.size() : slash + 1);
    }
    return std::nullopt;
}

void find_named_file(const draft::Transformation& draft, MetamodelUsers& users, Diagnostics& diagnostics) {
    std::set<std::string_view> tried;
    std::vector<const draft::Source*> others;
    for (const std::size_t index : users.sources) {
        const draft::Source& source = draft.sources[index];
        if (!tried.insert(source.metamodel_path).second) {
            continue;
        }
        const auto file = locate_metamodel(draft, source, diagnostics);
        if (file && users.file.empty()) {
            users.file = *file;
        } else if (!file || !is_one_file(*file, users.file)) {
            others.push_back(&source);
        }
    }
    for (const draft::Source* source : others) {
        if (users.file.empty()) {
            diagnostics.error(source->metamodel_location,
                              source->metamodel_path.empty()
                                  ? "no file is named for this metamodel"
                                  : fmt::format("there is no metamodel {}", in_quotes(source->metamodel_path)),
                              "give the metamodel of each input and output with --metamodel");
        } else if (!source->metamodel_path.empty()) {
            diagnostics.warning(source->metamodel_location,
                                fmt::format("{} is not read", in_quotes(source->metamodel_path)),
                                fmt::format("the metamodel {} is {}", in_quotes(source->metamodel_name), users.file));
        }
    }
}

/// Those of the file, and those that their classes extend or refer to.
std::vector<PackageId> packages_from(const metamodel::Metamodel& metamodel, const std::string& file) {
    std::set<PackageId> found;
    for (PackageId id = 0; id < metamodel.packages.size(); ++id) {
        if (is_one_file(metamodel.packages[id].file, file)) {
            found.insert(id);
        }
    }
    for (std::size_t known = 0; known != found.size();) {
        known = found.size();
        for (const metamodel::Class& type : metamodel.classes) {
            if (!found.contains(type.package)) {
                continue;
            }
            for (const ClassId ancestor : type.supertypes) {
                found.insert(metamodel.classes[ancestor].package);
            }
            for (const FeatureId feature : type.features) {
                if (const auto target = metamodel.features[feature].target) {
                    found.insert(metamodel.classes[*target].package);
                }
            }
        }
    }
    return {found.begin(), found.end()};
}

/// A file whose package came first from another file has none of its own, and an import need not be used by any class.
/// Such a file is read once more by itself, to see what it brings.
std::map<std::string, std::vector<PackageId>> packages_by_file(const metamodel::Metamodel& metamodel,
                                                               std::span<const std::string> files) {
    std::map<std::string, std::vector<PackageId>> packages;
    std::set<PackageId> claimed;
    for (const std::string& file : files) {
        packages[file] = packages_from(metamodel, file);
        claimed.insert(packages[file].begin(), packages[file].end());
    }
    for (auto& [file, own] : packages) {
        if (!own.empty() &&
            (claimed.size() == metamodel.packages.size() || !absl::EndsWithIgnoreCase(file, ".metamodel"))) {
            continue;
        }
        Diagnostics repeated;
        const auto alone = metamodel::load_metamodel({&file, 1}, repeated);
        own.clear();
        for (PackageId id = 0; id < metamodel.packages.size(); ++id) {
            if (std::ranges::any_of(alone->packages, [&](const metamodel::Package& package) {
                    return package.name == metamodel.packages[id].name && package.uri == metamodel.packages[id].uri;
                })) {
                own.push_back(id);
            }
        }
    }
    return packages;
}

/// How many of the classes are there, how many in the package that is named, whether the file has the name that is
/// asked for or even the path, and how many attributes are there.
using MetamodelFit = std::array<std::size_t, 4>;

MetamodelFit fit_of(const draft::Transformation& draft, const MetamodelUsers& users, std::span<const ClassUses> uses,
                    const metamodel::Metamodel& metamodel, std::span<const PackageId> packages,
                    const std::string& file) {
    MetamodelFit fit{};
    for (const std::size_t source : users.sources) {
        for (const draft::Node* node : uses[source]) {
            const std::vector<ClassId> found = classes_named(metamodel, packages, "", node->type);
            if (found.empty()) {
                continue;
            }
            ++fit[0];
            fit[1] += std::ranges::any_of(found, [&](ClassId id) {
                return metamodel.packages[metamodel.classes[id].package].name == node->package;
            });
            for (const draft::Attribute& attribute : node->attributes) {
                fit[3] += metamodel.find_feature(found.front(), attribute.name).has_value();
            }
        }
        const std::filesystem::path named =
            std::filesystem::path(draft.file).parent_path() / with_slashes(draft.sources[source].metamodel_path);
        if (named.stem() == std::filesystem::path(file).stem()) {
            fit[2] = std::max<std::size_t>(fit[2], is_one_file(named, file) ? 2 : 1);
        }
    }
    return fit;
}

}  // namespace

MetamodelChoice choose_metamodels(const draft::Transformation& draft, std::span<const std::size_t> used,
                                  std::span<const ClassUses> uses, std::span<const std::string> given,
                                  Diagnostics& diagnostics) {
    std::map<std::pair<std::string, std::string>, MetamodelUsers> all;
    for (const std::size_t index : used) {
        const draft::Source& source = draft.sources[index];
        all[{source.metamodel_name, source.metamodel_name.empty() ? source.metamodel_path : ""}].sources.push_back(
            index);
    }
    std::vector<std::string> files;
    const auto add_file = [&](const std::string& file) {
        const auto known = std::ranges::find_if(files, [&](const auto& other) { return is_one_file(file, other); });
        return known == files.end() ? files.emplace_back(file) : *known;
    };
    for (const std::string& file : given) {
        add_file(file);
    }
    if (given.empty()) {
        for (auto& [name, users] : all) {
            find_named_file(draft, users, diagnostics);
            users.file = add_file(users.file);
        }
        diagnostics.throw_if_errors();
    }

    MetamodelChoice choice{*metamodel::load_metamodel(files, diagnostics)};
    choice.packages.resize(draft.sources.size());
    choice.files.resize(draft.sources.size());
    std::map<std::string, std::vector<PackageId>> packages = packages_by_file(choice.metamodel, files);
    for (auto& [name, users] : all) {
        const draft::Source& first = draft.sources[users.sources.front()];
        if (!given.empty()) {
            std::map<MetamodelFit, std::vector<std::string>> ranking;
            for (const std::string& file : files) {
                ranking[fit_of(draft, users, uses, choice.metamodel, packages[file], file)].push_back(file);
            }
            const auto& [fit, best] = *ranking.rbegin();
            const std::string title =
                in_quotes(first.metamodel_name.empty() ? first.metamodel_path : first.metamodel_name);
            if (fit[0] == 0 && std::ranges::any_of(users.sources, [&](std::size_t id) { return !uses[id].empty(); })) {
                diagnostics.error(first.metamodel_location, "no metamodel given has the classes of " + title,
                                  "give the metamodel of each input and output with --metamodel");
            } else if (best.size() > 1) {
                diagnostics.error(first.metamodel_location,
                                  fmt::format("{} fit {} equally well", listed(best, "and"), title),
                                  "name the right file here");
            }
            users.file = best.front();
        }
        for (const std::size_t source : users.sources) {
            choice.packages[source] = packages[users.file];
            choice.files[source] = users.file;
        }
    }
    diagnostics.throw_if_errors();
    return choice;
}

}  // namespace lockstep::transform
