#include "base/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep {

void* from_module(std::string_view name, const char* symbol, std::string_view purpose) {
    // The program's run path names the folder.
    void* const module = dlopen(fmt::format("liblockstep-{}.so", name).c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* const found = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (found == nullptr) {
        throw InputError::in_usage(fmt::format("{} needs the module '{}': {}", purpose, name, printable(dlerror())),
                                   "install or build Lockstep with it, and do not move the program away from it");
    }
    return found;
}

}  // namespace lockstep
