#pragma once

#include <string_view>

namespace lockstep {

/// The function `symbol` of the module `liblockstep-NAME.so`, which stays loaded. A module keeps a library that is slow
/// to load out of the commands that have no use for it. It uses none of the program's own functions.
/// Throws `InputError` if it cannot be loaded, which says that `purpose` needs it.
void* from_module(std::string_view name, const char* symbol, std::string_view purpose);

}  // namespace lockstep
