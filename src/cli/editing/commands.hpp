#pragma once

#include "cli/commands.hpp"

namespace lockstep::cli {

Answer view_command(Context& context);
Answer lsp_command(Context& context);
Answer fmt_command(Context& context);

}  // namespace lockstep::cli
