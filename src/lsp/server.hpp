#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::lsp {

struct Setup {
    std::string program;  // this one, to check saved files with
    std::vector<std::string> languages;
    Limits limits;  // of such a check, until the editor's settings say otherwise

    /// Writes to the editor. Returns false if that has gone.
    std::function<bool(std::string_view)> send;
};

/// Speaks the Language Server Protocol 3.17 with an editor on standard input, until that exits or a signal comes.
/// Returns whether it had asked for a shutdown.
bool serve(const Setup& setup);

}  // namespace lockstep::lsp
