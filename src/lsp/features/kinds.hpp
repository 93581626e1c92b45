#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/symbols.hpp"

namespace lockstep::lsp {

/// What a kind of symbol is called: by us, and in three of the protocol's enumerations.
struct KindNames {
    std::string_view word;
    int in_outline;
    int in_completion;
    std::string_view colour;
};

inline const KindNames& names_of(SymbolKind kind) {
    static constexpr std::array<KindNames, 12> all{{
        {"module", 2, 9, "namespace"},
        {"type", 5, 7, "type"},
        {"member", 22, 20, "enumMember"},
        {"field", 8, 5, "property"},
        {"constant", 14, 21, "variable"},
        {"variable", 13, 6, "variable"},
        {"parameter", 13, 6, "parameter"},
        {"function", 12, 3, "function"},
        {"event", 24, 23, "event"},
        {"state", 23, 22, "struct"},
        {"rule", 6, 2, "method"},
        {"property", 7, 10, "macro"},
    }};
    return all.at(static_cast<std::size_t>(kind));
}

}  // namespace lockstep::lsp
