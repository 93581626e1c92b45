#include <set>

#include "metamodel/ecore/read.hpp"
#include "metamodel/files.hpp"
#include "metamodel/uri.hpp"

namespace lockstep::metamodel {

std::shared_ptr<const Metamodel> load_metamodel(std::span<const std::string> paths, Diagnostics& diagnostics) {
    std::vector<std::string> ecore;
    std::vector<std::string> texts;
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        if (seen.insert(identity_of(path)).second) {
            (path.ends_with(".metamodel") ? texts : ecore).push_back(path);
        }
    }
    auto metamodel = std::make_shared<Metamodel>();
    read_ecore(ecore, *metamodel, diagnostics);
    check_and_complete(*metamodel, diagnostics);
    return metamodel;
}

}  // namespace lockstep::metamodel
