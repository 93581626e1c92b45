#pragma once

#include <string_view>

#include "cli/options.hpp"

namespace lockstep::cli {

/// Whether the first file is a transformation, for a command that takes either that or a model.
bool is_about_rules(const Options& options);

/// Whether all that is given to `check` is a language, a transformation or a metamodel.
bool is_lone_definition(std::string_view command, const Options& options);

/// Throws `InputError` if a file's name shows that it does not belong where it stands, or if two results are to go to
/// one file. No file is read, but for the languages near a model whose notation is unknown.
void require_fitting_files(std::string_view command, const Options& options);

}  // namespace lockstep::cli
