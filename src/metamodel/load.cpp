#include <absl/strings/match.h>
#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "metamodel/ecore/read.hpp"
#include "metamodel/files.hpp"
#include "metamodel/text/text.hpp"

namespace lockstep::metamodel {
namespace {

bool is_text_form(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".metamodel"); }

class MetamodelLoader {
  public:
    MetamodelLoader(Metamodel& metamodel, Diagnostics& diagnostics)
        : metamodel_(metamodel), diagnostics_(diagnostics), ecore_(metamodel, types_, diagnostics) {}

    /// Ecore files may refer to each other by namespace, so all are declared before any is linked.
    void load(std::span<const std::string> paths) {
        for (const std::string& path : paths) {
            if (!is_text_form(path)) {
                ecore_.add_file(path);
            }
        }
        link_ecore(ecore_, metamodel_, diagnostics_);
        for (const std::string& path : paths) {
            if (is_text_form(path)) {
                add_text(path, 0);
            }
        }
    }

  private:
    static constexpr std::size_t max_import_depth = 100;

    std::vector<PackageId> add_text(const std::string& path, std::size_t depth) {
        const auto [entry, is_new] = texts_.try_emplace(identity_of(path), path);
        if (is_new) {
            const auto importer = [&](const std::string& other, const Location& place) {
                return imported(other, place, depth + 1);
            };
            read_text_metamodel(path, metamodel_, types_, importer, diagnostics_);
        }
        std::vector<PackageId> packages;
        for (PackageId id = 0; id < metamodel_.packages.size(); ++id) {
            if (metamodel_.packages[id].file == entry->second) {
                packages.push_back(id);
            }
        }
        return packages;
    }

    std::vector<PackageId> imported(const std::string& path, const Location& place, std::size_t depth) {
        if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
            throw InputError(place, "there is no file " + in_quotes(path),
                             "a path is taken from the folder of this file");
        }
        if (depth > max_import_depth) {
            throw InputError(place, fmt::format("imports are nested more than {} deep", max_import_depth),
                             "that is the limit");
        }
        if (is_text_form(path)) {
            return add_text(path, depth);
        }
        std::vector<PackageId> packages = ecore_.add_file(path);
        link_ecore(ecore_, metamodel_, diagnostics_);
        return packages;
    }

    Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    std::vector<DeclaredType> types_;
    Declarations ecore_;
    std::map<std::string, std::string> texts_;  // the first path to each file
};

}  // namespace

std::shared_ptr<const Metamodel> load_metamodel(std::span<const std::string> paths, Diagnostics& diagnostics) {
    auto metamodel = std::make_shared<Metamodel>();
    MetamodelLoader(*metamodel, diagnostics).load(paths);
    check_and_complete(*metamodel, diagnostics);
    return metamodel;
}

}  // namespace lockstep::metamodel
