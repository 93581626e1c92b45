#pragma once

#include <string>

#include "editing/analysis.hpp"

namespace lockstep::editing {

/// Moves over what the log has about `analysis.files`, sorted and without repeats, with one `Source` for each file.
void take_symbols(SymbolLog& log, Analysis& analysis);

/// Takes each other word of the file that spells a declared name as a use of the last such declaration before it.
void guess_uses(const std::string& path, Analysis& analysis);

/// Whether a declaration or a use has this byte in it.
bool has_symbol_at(const Analysis& analysis, const Location& place);

}  // namespace lockstep::editing
