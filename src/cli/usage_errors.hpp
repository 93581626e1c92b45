#pragma once

#include <CLI/CLI.hpp>

#include "base/diagnostic.hpp"

namespace lockstep::cli {

/// What CLI11 found wrong with the arguments of `app`, in our words and with a hint.
InputError usage_error(const CLI::App& app, const CLI::ParseError& error);

}  // namespace lockstep::cli
