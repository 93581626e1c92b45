#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "metamodel/files.hpp"
#include "metamodel/uri.hpp"
#include "metamodel/xmi/objects.hpp"

namespace lockstep::metamodel {
namespace {

/// Reads a file and those that it refers to, and then joins their objects.
class XmiLinker {
  public:
    XmiLinker(Model& model, Diagnostics& diagnostics, Budget& budget)
        : model_(model),
          diagnostics_(diagnostics),
          objects_(model, diagnostics, budget),
          tick_(budget, "linking the model") {}

    void read(const std::string& path) {
        file_at(path);
        for (std::size_t done = 0; done < files_.size(); ++done) {
            open_others(done);
        }
        diagnostics_.throw_if_errors();
        for (const bool containments : {true, false}) {  // paths go through containments
            for (std::size_t file = 0; file < files_.size(); ++file) {
                for (const WrittenLinks& links : files_[file].links) {
                    if (model_.metamodel().features[links.reference].is_containment == containments) {
                        join(file, links);
                    }
                }
            }
            diagnostics_.throw_if_errors();
        }
    }

  private:
    std::size_t file_at(const std::string& path) {
        const auto [entry, is_new] = by_identity_.try_emplace(identity_of(path), files_.size());
        if (is_new) {
            files_.push_back(objects_.read(path));
        }
        return entry->second;
    }

    void open_others(std::size_t file) {
        for (const WrittenLinks& links : files_[file].links) {
            if (links.uris.value.find('#') == std::string_view::npos) {
                continue;
            }
            for (const Uri& uri : uris_in(links.uris)) {
                tick_();
                if (uri.file.empty() || uri.is_in_ecore() || !others_.try_emplace({file, uri.file}).second) {
                    continue;
                }
                if (const std::optional<std::string> path = uri.local_file()) {
                    others_[{file, uri.file}] = file_at(*path);
                } else {
                    diagnostics_.error(uri.location(), fmt::format("there is no local file {}", in_quotes(uri.file)),
                                       "a path is taken from the folder of this file; nothing is fetched");
                }
            }
        }
    }

    void join(std::size_t file, const WrittenLinks& links) {
        if (links.part) {
            model_.add_target(links.source, links.reference, *links.part);
        }
        for (const Uri& uri : uris_in(links.uris)) {
            tick_();
            if (diagnostics_.full()) {
                return;
            }
            const std::optional<ObjectId> target =
                uri.is_in_ecore()
                    ? stand_in(uri.fragment)
                    : files_[uri.file.empty() ? file : others_.at({file, uri.file})].fragments.find(uri.fragment);
            if (!target) {
                diagnostics_.error(uri.location(), fmt::format("{} points at no object", in_quotes(uri.whole)),
                                   uri.is_in_ecore()
                                       ? "of Ecore, a model of Ecore can point at the classes and data types"
                                       : "write an ID, or a path such as '//@parts.0', which counts from 0");
            } else if (objects_.takes(links.reference, model_.class_of(*target))) {
                model_.add_target(links.source, links.reference, *target);
            } else {
                objects_.report_misfit(links.reference, model_.class_of(*target), uri.location());
            }
        }
    }

    /// An object with just the name of one of Ecore's own classifiers.
    std::optional<ObjectId> stand_in(std::string_view fragment) {
        if (const auto known = stand_ins_.find(fragment); known != stand_ins_.end()) {
            return known->second;
        }
        const std::string_view name = fragment.starts_with("//") ? fragment.substr(2) : "";
        const std::optional<ClassId> type = ecore_type(name) ? objects_.find_class(ecore_uri, "EDataType")
                                            : objects_.find_class(ecore_uri, name)
                                                ? objects_.find_class(ecore_uri, "EClass")
                                                : std::nullopt;
        const std::optional<FeatureId> attribute = type ? model_.metamodel().find_feature(*type, "name") : std::nullopt;
        if (!type || !attribute || model_.metamodel().features[*attribute].is_reference) {
            return std::nullopt;
        }
        const ObjectId object = model_.add(*type);
        model_.add_value(object, *attribute, name);
        model_.set_uri(object, fmt::format("{}#{}", ecore_uri, fragment));
        return stand_ins_[fragment] = object;
    }

    Model& model_;
    Diagnostics& diagnostics_;
    ObjectReader objects_;
    Ticker tick_;
    std::deque<XmiFile> files_;
    std::map<std::string, std::size_t> by_identity_;
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> others_;  // by what a file calls them
    std::map<std::string_view, ObjectId> stand_ins_;
};

}  // namespace

void read_xmi(const std::string& path, Model& model, Diagnostics& diagnostics, Budget& budget) {
    const ObjectId first = model.size();
    XmiLinker(model, diagnostics, budget).read(path);
    for (const auto& [source, reference, target] : missing_opposites(model, first)) {
        model.add_target(source, reference, target);
    }
    validate(model, diagnostics, first);
    diagnostics.throw_if_errors();
}

}  // namespace lockstep::metamodel
