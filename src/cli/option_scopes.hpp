#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace lockstep::cli {

/// A command line, with the long names of the options in it.
struct Usage {
    std::string_view command;
    const Options& options;
    std::set<std::string, std::less<>> given;
};

/// Throws `InputError` for an option that asks for something which cannot be done with these files and other options.
void refuse_misplaced_options(const Usage& usage);

/// A warning for each option that does no harm but has no effect, which a script may pass to every command.
std::vector<Diagnostic> idle_options(const Usage& usage);

/// Whether the rules of a user's language are run. They take one thread, since more would number the states by chance.
inline bool runs_rules(const Options& options) { return !options.languages.empty() && !options.random_models; }

}  // namespace lockstep::cli
