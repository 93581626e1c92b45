#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "metamodel/text/syntax.hpp"
#include "metamodel/text/text.hpp"

namespace lockstep::metamodel {
namespace {

/// What a name stands for. With neither a class nor a type it is `EObject`.
struct Meaning {
    PackageId package = 0;
    std::optional<ClassId> target;
    std::optional<ValueType> type;
};

class TextResolver {
  public:
    TextResolver(Metamodel& metamodel, std::vector<DeclaredType>& types, Diagnostics& diagnostics)
        : metamodel_(metamodel), types_(types), diagnostics_(diagnostics) {}

    void read(const std::string& path, const Importer& importer) {
        const syntax::File file = syntax::parse(path, diagnostics_);
        auto next = static_cast<ClassId>(metamodel_.classes.size());
        for (const syntax::Package& package : file.packages) {
            declare(package);
        }
        std::set<PackageId> visible = own_;
        for (const data::Name& name : file.imports) {
            const std::vector<PackageId> packages = importer(path_beside(path, name.text), name.location);
            visible.insert(packages.begin(), packages.end());
        }
        index(visible);
        for (const syntax::Package& package : file.packages) {
            for (const syntax::Class& type : package.classes) {
                define(type, next++);
            }
        }
        for (const auto& [feature, name] : opposites_) {
            pair_up(feature, name);
        }
    }

  private:
    void declare(const syntax::Package& package) {
        const auto id = static_cast<PackageId>(metamodel_.packages.size());
        if (!package_names_.insert(package.declared.name).second) {
            diagnostics_.error(package.declared.location, "this package is declared twice", "join the two");
        }
        own_.insert(id);
        metamodel_.packages.push_back(package.declared);
        std::set<std::string> names;
        const auto claim = [&](const std::string& name, const Location& location) {
            if (!names.insert(name).second) {
                diagnostics_.error(location, in_quotes(name) + " is declared twice in this package", "rename one");
            }
        };
        for (const syntax::Class& type : package.classes) {
            claim(type.name.text, type.name.location);
            metamodel_.classes.push_back({.name = type.name.text,
                                          .package = id,
                                          .is_abstract = type.is_abstract,
                                          .location = type.name.location});
        }
        for (const auto& [type, location] : package.types) {
            claim(type.name, location);
            types_.push_back({id, type});
            note_member(name_in(location, type.name), package.declared.name, &metamodel_);
        }
    }

    void index(const std::set<PackageId>& visible) {
        for (ClassId id = 0; id < metamodel_.classes.size(); ++id) {
            if (const Class& type = metamodel_.classes[id]; visible.contains(type.package)) {
                names_[type.name].push_back({.package = type.package, .target = id});
            }
        }
        for (const DeclaredType& declared : types_) {
            if (visible.contains(declared.package)) {
                names_[declared.type.name].push_back({.package = declared.package, .type = declared.type});
            }
        }
        for (FeatureId id = 0; id < metamodel_.features.size(); ++id) {
            features_.try_emplace({metamodel_.features[id].owner, metamodel_.features[id].name}, id);
        }
    }

    /// The package's own names hide the others, and those hide the built-in ones.
    std::optional<Meaning> look_up(const QualifiedName& name, PackageId from) {
        std::vector<const Meaning*> found;
        if (const auto entry = names_.find(name.name); entry != names_.end()) {
            for (const Meaning& meaning : entry->second) {
                if (name.package.empty() && meaning.package == from) {
                    return used(name, meaning);
                }
                if (name.package.empty() || metamodel_.packages[meaning.package].name == name.package) {
                    found.push_back(&meaning);
                }
            }
        }
        if (found.size() > 1) {
            diagnostics_.error(
                name.location, "several packages have " + in_quotes(name.name),
                fmt::format("write it with its package, as in {}.{}",
                            printable(metamodel_.packages[found[0]->package].name), printable(name.name)));
            return {};
        }
        return found.empty() ? built_in(name) : used(name, *found[0]);
    }

    Meaning used(const QualifiedName& name, const Meaning& meaning) const {
        note_use(name_in(name.location, name.name),
                 meaning.target ? name_in(metamodel_.classes[*meaning.target].location, name.name)
                                : place_of_member(name.name, metamodel_.packages[meaning.package].name, &metamodel_));
        return meaning;
    }

    std::optional<Meaning> built_in(const QualifiedName& name) {
        if (name.package.empty() || name.package == "Ecore") {
            const auto* alias =
                std::ranges::find_if(syntax::short_types, [&](const auto& entry) { return entry.first == name.name; });
            const auto type =
                ecore_type(alias == syntax::short_types.end() ? std::string_view(name.name) : alias->second);
            if (type || name.name == "EObject") {
                return Meaning{.type = type};
            }
        }
        if (!diagnostics_.full()) {
            std::vector<std::string> known{"Text", "Int", "Real", "Bool"};
            for (const auto& entry : names_) {
                known.push_back(entry.first);
            }
            diagnostics_.error(name.location, "there is no class or type " + in_quotes(name.location.text()),
                               suggestion(name.name, known, "declare or import it, or use Text, Int, Real or Bool"));
        }
        return {};
    }

    void define(const syntax::Class& type, ClassId id) {
        const PackageId package = metamodel_.classes[id].package;
        for (const QualifiedName& name : type.supertypes) {
            const auto meaning = look_up(name, package);
            if (meaning && meaning->type) {
                diagnostics_.error(name.location, in_quotes(name.name) + " is no class", "a class extends classes");
            } else if (meaning && meaning->target) {
                metamodel_.classes[id].supertypes.push_back(*meaning->target);
            }
        }
        for (const syntax::Feature& written : type.features) {
            if (const auto meaning = look_up(written.type, package)) {
                add(written, *meaning, id);
            }
        }
    }

    void add(const syntax::Feature& written, const Meaning& meaning, ClassId owner) {
        Feature feature = written.declared;
        feature.owner = owner;
        feature.is_reference = !meaning.type;
        feature.target = meaning.target;
        feature.type = meaning.type.value_or(ValueType{});
        const auto id = static_cast<FeatureId>(metamodel_.features.size());
        if (meaning.type && (feature.is_containment || written.opposite)) {
            diagnostics_.error(feature.location, in_quotes(feature.name) + " is an attribute",
                               "'contains' and 'opposite' are for references, whose type is a class");
        } else if (!meaning.type && (feature.is_id || feature.default_value)) {
            diagnostics_.error(feature.location, in_quotes(feature.name) + " is a reference",
                               "'id' and defaults are for attributes, whose type is no class");
        } else if (written.opposite) {
            opposites_.emplace_back(id, *written.opposite);
        }
        features_.try_emplace({owner, feature.name}, id);
        metamodel_.features.push_back(std::move(feature));
    }

    void pair_up(FeatureId id, const data::Name& name) {
        Feature& feature = metamodel_.features[id];
        std::vector<ClassId> open;
        if (feature.target) {
            open.push_back(*feature.target);
        }
        for (std::set<ClassId> seen; !open.empty();) {
            const ClassId type = open.back();
            open.pop_back();
            if (const auto found = features_.find({type, name.text});
                found != features_.end() && metamodel_.features[found->second].is_reference) {
                feature.opposite = found->second;
                note_use(name_in(name.location, name.text),
                         name_in(metamodel_.features[found->second].location, name.text));
                return;
            }
            if (seen.insert(type).second) {
                std::ranges::copy(metamodel_.classes[type].supertypes, std::back_inserter(open));
            }
        }
        diagnostics_.error(
            name.location,
            fmt::format("the target of {} has no reference {}", in_quotes(feature.name), in_quotes(name.text)),
            "an opposite is the reference that leads back");
    }

    Metamodel& metamodel_;
    std::vector<DeclaredType>& types_;
    Diagnostics& diagnostics_;
    std::set<PackageId> own_;
    std::set<std::string> package_names_;
    std::map<std::string, std::vector<Meaning>> names_;
    std::map<std::pair<ClassId, std::string>, FeatureId> features_;
    std::vector<std::pair<FeatureId, data::Name>> opposites_;
};

}  // namespace

void read_text_metamodel(const std::string& path, Metamodel& metamodel, std::vector<DeclaredType>& types,
                         const Importer& importer, Diagnostics& diagnostics) {
    TextResolver(metamodel, types, diagnostics).read(path, importer);
    diagnostics.throw_if_errors();
}

}  // namespace lockstep::metamodel
