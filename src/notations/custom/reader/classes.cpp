#include "notations/custom/reader/classes.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "notations/custom/abstract_syntax.hpp"

namespace lockstep::custom::reader {
namespace {

using metamodel::ClassId;

/// For each class, the one that gives its sort a name: the first without a supertype among those that it is connected
/// with. A reference that takes any object connects all.
std::vector<ClassId> family_heads(const metamodel::Metamodel& metamodel) {
    std::vector<ClassId> heads(metamodel.classes.size());
    std::iota(heads.begin(), heads.end(), 0);
    const auto head_of = [&](ClassId type) {
        while (heads[type] != type) {
            type = heads[type] = heads[heads[type]];
        }
        return type;
    };
    const auto rank = [&](ClassId type) { return std::pair(!metamodel.classes[type].supertypes.empty(), type); };
    const auto connect = [&](ClassId a, ClassId b) {
        const auto [first, second] = std::ranges::minmax({head_of(a), head_of(b)}, {}, rank);
        heads[second] = first;
    };
    const bool is_one = std::ranges::any_of(metamodel.features, [](const metamodel::Feature& feature) {
        return feature.is_kept && feature.is_reference && !feature.target;
    });
    for (ClassId type = 0; type < heads.size(); ++type) {
        connect(type, is_one ? 0 : type);
        std::ranges::for_each(metamodel.classes[type].supertypes, [&](ClassId super) { connect(type, super); });
    }
    for (ClassId type = 0; type < heads.size(); ++type) {
        heads[type] = head_of(type);
    }
    return heads;
}

class ClassDeclarer {
  public:
    ClassDeclarer(std::shared_ptr<const metamodel::Metamodel> metamodel, const Location& origin,
                  std::vector<ast::Type>& types)
        : classes_{std::move(metamodel)}, metamodel_(*classes_.metamodel), origin_(origin), types_(types) {}

    Classes run() && {
        name_classes();
        for (const metamodel::Feature& feature : metamodel_.features) {
            classes_.first_literals.emplace_back();
            ast::Sort element{.location = origin_, .name = element_sort(feature)};
            classes_.sorts.push_back(is_list(feature) ? ast::Sort{ast::Sort::Kind::list, origin_, "", {element}}
                                                      : element);
        }
        const std::size_t first = types_.size();
        const std::vector<ClassId> heads = family_heads(metamodel_);
        for (ClassId type = 0; type < heads.size(); ++type) {
            types_.push_back({.name = classes_.names[type]});
            if (heads[type] != type) {
                types_.back().alias = {.location = origin_, .name = classes_.names[heads[type]].text};
            }
        }
        for (ClassId type = 0; type < heads.size(); ++type) {
            if (!metamodel_.classes[type].is_abstract) {
                types_[first + heads[type]].variants.push_back(variant(type));
            }
        }
        return std::move(classes_);
    }

  private:
    /// The nearest name that a sort and a constructor can have.
    ast::Name fresh(std::string text, const Location& location) {
        checkpoint();
        std::ranges::replace_if(text, [](unsigned char c) { return c < 128 && !absl::ascii_isalnum(c); }, '_');
        text.insert(0, text.empty() || !absl::ascii_isalpha(text.front()) ? 1 : 0, 'X');
        text.front() = absl::ascii_toupper(text.front());
        while (!taken_.insert(text).second) {
            text += '_';
        }
        return {std::move(text), location ? location : origin_};
    }

    void name_classes() {
        std::map<std::string, std::size_t> uses;
        for (const metamodel::Class& type : metamodel_.classes) {
            ++uses[type.name];
        }
        for (const metamodel::Class& type : metamodel_.classes) {
            const std::string package = uses[type.name] > 1 ? metamodel_.packages[type.package].name + "_" : "";
            classes_.names.push_back(fresh(package + type.name, type.location));
        }
    }

    std::string element_sort(const metamodel::Feature& feature) {
        if (feature.is_reference) {
            return classes_.names[feature.target.value_or(feature.owner)].text;
        }
        if (feature.type.kind != metamodel::ValueKind::enumeration) {
            return has_texts(feature) ? "Text" : feature.type.kind == metamodel::ValueKind::boolean ? "Bool" : "Int";
        }
        const auto [known, is_new] =
            enumerations_.try_emplace({feature.type.name, feature.type.literals}, types_.size());
        if (is_new) {
            ast::Type& type = types_.emplace_back(ast::Type{.name = fresh(feature.type.name, feature.location)});
            const std::string prefix = type.name.text + "_";
            for (const std::string& literal : feature.type.literals) {
                type.variants.push_back({fresh(prefix + literal, feature.location)});
            }
        }
        const ast::Type& type = types_[known->second];
        classes_.first_literals.back() = type.variants.empty() ? "" : type.variants.front().name.text;
        return type.name.text;
    }

    ast::Variant variant(ClassId type) const {
        ast::Variant result{classes_.names[type], {{.location = origin_, .name = "Int"}}};
        for (const metamodel::FeatureId feature : metamodel_.classes[type].features) {
            if (is_field(metamodel_.features[feature])) {
                result.parts.push_back(classes_.sorts[feature]);
            }
        }
        return result;
    }

    Classes classes_;
    const metamodel::Metamodel& metamodel_;
    const Location& origin_;
    std::vector<ast::Type>& types_;
    std::set<std::string> taken_{"Action", "Bool",   "Booleans", "Domain", "Input", "Int",  "Integers", "Label",
                                 "Name",   "Number", "Output",   "String", "Tau",   "Text", "Words"};
    std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> enumerations_;  // places in `types_`
};

}  // namespace

Classes declare_classes(std::shared_ptr<const metamodel::Metamodel> metamodel, const Location& origin,
                        std::vector<ast::Type>& types) {
    return ClassDeclarer(std::move(metamodel), origin, types).run();
}

}  // namespace lockstep::custom::reader
