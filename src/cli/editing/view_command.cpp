#include <fmt/core.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/input_file.hpp"
#include "base/text.hpp"
#include "cli/editing/commands.hpp"
#include "cli/editing/view_inputs.hpp"
#include "server/server.hpp"
#include "view/page.hpp"

namespace lockstep::cli {
namespace {

/// A mistake within a file is shown on the page, but one in its name is better told at once.
void require_plain_files(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
        const InputFile readable(path);
        if (!std::filesystem::is_regular_file(path)) {
            throw InputError::in_file(path, "this is not a plain file", "'view' reads it again whenever it is saved");
        }
    }
}

/// The server writes no file and starts no program, so there is nothing to wait for.
void exit_on_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) {
        if (std::signal(signal, [](int) { std::_Exit(EXIT_SUCCESS); }) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

}  // namespace

Answer view_command(Context& context) {
    const Options& options = context.options;
    const view::Inputs inputs = view_inputs(options);
    require_plain_files({&inputs.model, 1});
    require_plain_files(inputs.files);
    require_plain_files(inputs.settings.languages);
    require_plain_files(inputs.metamodels);
    context.show_warnings();
    exit_on_signals();
    view::Viewer viewer(inputs);
    server::serve(viewer, options.port, options.limits, [&](const std::string& address) {
        context.console.print(options.json ? view::json_object_text({{"verdict", "pass"}, {"address", address}}) + "\n"
                                           : fmt::format("Open this address to see {}. Ctrl-C stops the server.\n{}\n",
                                                         printable(options.model), address));
        context.console.flush();
    });
}

}  // namespace lockstep::cli
