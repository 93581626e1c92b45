#pragma once

#include "cli/commands.hpp"

namespace lockstep::cli {

Answer transform_command(Context& context);
Answer prove_command(Context& context);
Answer convert_command(Context& context);

}  // namespace lockstep::cli
