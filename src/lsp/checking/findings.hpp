#pragma once

#include <string>
#include <vector>

#include "lsp/checking/marks.hpp"
#include "lsp/checking/runner.hpp"

namespace lockstep::lsp {

/// The arguments of the `check` or `prove` that decides what the document claims. None if it claims nothing.
std::vector<std::string> check_arguments(const Document& document);

struct Findings {
    std::string verdict;
    std::vector<Mark> marks;
};

/// What that command answered in JSON. Without such an answer the verdict is `inconclusive`. The document has been read
/// with its symbols, and no file has changed since the command started.
Findings findings_of(const Runner::Outcome& outcome, const Project& project, const Document& document);

}  // namespace lockstep::lsp
