#pragma once

#include "cli/commands.hpp"
#include "engines/engines.hpp"

namespace lockstep::cli {

/// The command's one model, relabelled, and what the options ask of the engines.
struct EngineChoice {
    /// Throws `InputError` if the engine cannot take the model.
    explicit EngineChoice(Context& context);

    notations::Model as_written;
    notations::Model model;
    engines::Subject subject;
    engines::Request request;
};

}  // namespace lockstep::cli
