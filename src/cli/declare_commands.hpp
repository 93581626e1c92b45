#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace lockstep::cli {

/// The whole command line, from which the man page and the completions are written too. Parsing fills `options`.
void declare_commands(CLI::App& app, Options& options);

}  // namespace lockstep::cli
