#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "metamodel/xml/characters.hpp"

namespace lockstep::metamodel {
namespace {

class MetamodelChecker {
  public:
    MetamodelChecker(Metamodel& metamodel, Diagnostics& diagnostics)
        : metamodel_(metamodel), features_(metamodel.features), diagnostics_(diagnostics) {}

    void check() {
        check_packages_and_classes();
        check_inheritance();
        for (Feature& feature : features_) {
            check_bounds(feature);
        }
        diagnostics_.throw_if_errors();
        metamodel_.complete();
        for (Feature& feature : features_) {
            check_values(feature);
        }
        pair_opposites();
        for (const Class& type : metamodel_.classes) {
            check_feature_names(type);
        }
    }

  private:
    void warn(const Feature& feature, std::string_view fault, std::string hint) {
        diagnostics_.warning(feature.location, fmt::format("{} {}", in_quotes(feature.name), fault), std::move(hint));
    }

    void check_packages_and_classes() {
        std::set<std::string_view> uris;
        for (Package& package : metamodel_.packages) {
            if (package.uri.empty()) {
                const std::string stem =
                    package.name.empty() ? std::filesystem::path(package.file).stem().string() : package.name;
                package.uri = stem.empty() ? "unnamed" : stem;
                while (uris.contains(package.uri)) {
                    package.uri += '_';
                }
            }
            if (!uris.insert(package.uri).second) {
                diagnostics_.warning(package.location, "another package has the nsURI " + in_quotes(package.uri),
                                     "in a model, a class name stands for the first of their classes that has it");
            }
        }
        std::set<std::pair<std::string_view, std::string_view>> names;
        for (Class& type : metamodel_.classes) {
            if (!xml::is_name(type.name)) {
                diagnostics_.error(type.location, in_quotes(type.name) + " is no name for a class",
                                   "XMI needs a letter, and then letters, digits, '_', '-' or '.'");
            } else if (!names.emplace(metamodel_.packages[type.package].uri, type.name).second) {
                diagnostics_.warning(type.location, "a second class " + in_quotes(type.name),
                                     "that name stands for the first, so this one can have no objects");
                type.is_abstract = true;
            }
            std::set<ClassId> seen;
            std::erase_if(type.supertypes, [&](ClassId id) { return !seen.insert(id).second; });
        }
    }

    void check_inheritance() {
        std::vector<std::size_t> depths(metamodel_.classes.size());
        for (const ClassId id : metamodel_.supertypes_first()) {
            depths[id] = 1;
            for (const ClassId supertype : metamodel_.classes[id].supertypes) {
                depths[id] = std::max(depths[id], depths[supertype] + 1);
            }
            if (depths[id] == Metamodel::max_inheritance_depth + 1) {
                diagnostics_.error(metamodel_.classes[id].location,
                                   fmt::format("inheritance is more than {} deep", Metamodel::max_inheritance_depth),
                                   "that is the limit");
            }
        }
        const auto is_left = [&](ClassId id) { return depths[id] == 0; };
        std::vector<ClassId> reached_from(depths.size(), unbounded);
        for (ClassId start = 0; start < depths.size(); ++start) {
            ClassId id = start;
            for (; is_left(id) && reached_from[id] == unbounded;
                 id = *std::ranges::find_if(metamodel_.classes[id].supertypes, is_left)) {
                reached_from[id] = start;
            }
            if (reached_from[id] == start) {
                const Class& type = metamodel_.classes[id];
                diagnostics_.error(type.location, in_quotes(type.name) + " inherits from itself",
                                   "remove a supertype on the cycle");
            }
        }
    }

    void check_bounds(Feature& feature) {
        if (feature.upper == 0) {
            warn(feature, "has the upper bound 0, which is read as 1", "-1 is no bound");
            feature.upper = 1;
        }
        if (feature.lower > feature.upper) {
            diagnostics_.error(feature.location,
                               fmt::format("{} has the lower bound {}, above its upper bound {}",
                                           in_quotes(feature.name), feature.lower, feature.upper),
                               "change one of them");
        }
    }

    void check_values(Feature& feature) {
        feature.is_containment = feature.is_containment && feature.is_reference;
        feature.is_id = feature.is_id && !feature.is_reference && feature.upper == 1;
        feature.is_unique = feature.is_unique || feature.is_containment;
        if (feature.type.is_feature_map() && feature.is_kept) {
            warn(feature, "is a feature map, which is not supported",
                 "it and the features derived from it hold nothing");
            feature.is_kept = false;
        }
        if (!xml::is_name(feature.name) && feature.is_kept) {
            warn(feature, "is no name that XMI can hold, so this feature holds nothing", "rename it");
            feature.is_kept = false;
        }
        const std::optional<std::string> written = std::exchange(feature.default_value, std::nullopt);
        if (feature.is_reference || feature.upper > 1) {
            return;
        }
        feature.default_value = written ? feature.type.canonical(*written) : std::nullopt;
        if (!feature.default_value) {
            if (written && !written->empty()) {
                warn(feature, fmt::format("has the default {}, which is left out", in_quotes(*written)),
                     "it is no value of the type " + in_quotes(feature.type.name));
            }
            feature.default_value = feature.type.implied_default();
        }
    }

    /// Why two features cannot be each other's opposites; empty if they can.
    std::string_view misfit(FeatureId id, FeatureId other_id) const {
        const Feature& one = features_[id];
        const Feature& other = features_[other_id];
        if (!one.is_reference || !other.is_reference) {
            return "only references have opposites";
        }
        if (other.opposite && other.opposite != id) {
            return "that one has another opposite";
        }
        if (!one.target || !other.target || !metamodel_.is_a(*one.target, other.owner) ||
            !metamodel_.is_a(*other.target, one.owner)) {
            return "each of the two must be a feature of the other's type";
        }
        return one.is_containment && other.is_containment ? "both are containments" : "";
    }

    void pair_opposites() {
        std::vector<std::optional<FeatureId>> paired(features_.size());
        for (FeatureId id = 0; id < features_.size(); ++id) {
            Feature& feature = features_[id];
            if (!feature.opposite) {
                continue;
            }
            const FeatureId other = *feature.opposite;
            if (const std::string_view cause = misfit(id, other); !cause.empty()) {
                warn(feature,
                     fmt::format("cannot have the opposite {}, so it has none", in_quotes(features_[other].name)),
                     std::string(cause));
                continue;
            }
            if (!features_[other].opposite && one_sided_is_odd(feature)) {
                warn(features_[other], fmt::format("does not name its opposite {}", in_quotes(feature.name)),
                     "they are read as a pair");
            }
            features_[other].opposite = paired[other] = id;
            paired[id] = other;
            feature.is_kept = features_[other].is_kept = feature.is_kept || features_[other].is_kept;
            feature.is_unique = features_[other].is_unique = true;
        }
        for (FeatureId id = 0; id < features_.size(); ++id) {
            features_[id].opposite = paired[id];
        }
    }

    /// The text form declares a pair once.
    static bool one_sided_is_odd(const Feature& feature) {
        return feature.location && !feature.location.source->name().ends_with(".metamodel");
    }

    /// As in EMF, a name stands for the first feature that has it.
    void check_feature_names(const Class& type) {
        checkpoint();
        absl::flat_hash_map<std::string_view, FeatureId> first;
        for (const FeatureId id : type.features) {
            Feature& feature = features_[id];
            const Feature& earlier = features_[first.try_emplace(feature.name, id).first->second];
            if (&earlier == &feature) {
                continue;
            }
            const std::string hint = fmt::format("the name stands for the one of {}, so a file cannot fill this one",
                                                 in_quotes(metamodel_.classes[earlier.owner].name));
            const bool is_always_hidden = metamodel_.is_a(feature.owner, earlier.owner);
            warn(feature,
                 "is the name of two features of " +
                     in_quotes((is_always_hidden ? metamodel_.classes[feature.owner] : type).name),
                 hint);
            feature.lower = 0;
            feature.is_kept = feature.is_kept && (!is_always_hidden || feature.opposite);
        }
    }

    Metamodel& metamodel_;
    std::vector<Feature>& features_;
    Diagnostics& diagnostics_;
};

}  // namespace

void check_and_complete(Metamodel& metamodel, Diagnostics& diagnostics) {
    MetamodelChecker(metamodel, diagnostics).check();
}

}  // namespace lockstep::metamodel
