#include "cli/editing/commands.hpp"
#include "lsp/server.hpp"

namespace lockstep::cli {

Answer lsp_command(Context& context) {
    const Options& options = context.options;
    if (options.json) {
        throw InputError::in_usage("--json is not supported for 'lsp'", "its standard output is for the editor");
    }
    const bool was_shut_down = lsp::serve({options.program, options.languages, options.limits, Console::offer});
    return {was_shut_down ? Verdict::pass : Verdict::fail};
}

}  // namespace lockstep::cli
