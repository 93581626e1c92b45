#pragma once

#include "cli/commands.hpp"

namespace lockstep::cli {

/// `suite MODEL INTENTIONS`
Answer intentions_command(Context& context);

}  // namespace lockstep::cli
