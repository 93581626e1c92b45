#include "cli/editing/commands.hpp"
#include "cli/option_groups.hpp"

namespace lockstep::cli {
namespace {

void add_view(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "view", view_command, "Draw, simulate and check a model in a browser",
                                    "  lockstep view door.machine\n"
                                    "  lockstep view handler.pedal safety.props --timeout 1m\n"
                                    "  lockstep view register.rules register.contracts");
    add_model(command, options);
    command.add_option("FILE", options.files, "Properties, or the contracts of a transformation")->type_name("");
    add_repeated(command, "--metamodel", "FILE", options.metamodels,
                 "A metamodel in place of those that the rules name")
        ->group("Transformations");
    add_repeated(command, "--formula", "TEXT", options.formulas, "A contract over the parts in the contract files")
        ->group("Transformations");
    command.add_option("--port", options.port, "Listen on this port of 127.0.0.1 (default: any that is free)")
        ->check(number_between(0, UINT16_MAX))
        ->type_name("N");
    command.get_option("--timeout")->description("Stop each check or search after this long, as in 10s or 5m");
    add_max_states(command, options);
    add_threads(command, options);
}

void add_lsp(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "lsp", lsp_command, "Serve an editor as its language server",
                                    "  lockstep lsp\n"
                                    "  lockstep lsp --language hall.lang --timeout 30s");
    add_languages(command, options);
    command.get_option("--json")->group("");
    command.add_flag("--stdio")->description("Talk on standard input and output, as it always does");
    command.get_option("--timeout")->description("Stop the check of a saved file after this long, as in 10s or 5m");
}

void add_fmt(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "fmt", fmt_command, "Lay out source files in the standard way",
                                    "  lockstep fmt door.machine handler.pedal\n"
                                    "  lockstep fmt --check models/*.machine");
    command.add_option("FILE", options.files, "The files, which are rewritten in place")->required()->type_name("");
    command.add_flag("--check", options.check_only, "Write nothing, and fail if a file would change");
    add_languages(command, options);
}

}  // namespace

void add_editing_commands(CLI::App& app, Options& options) {
    add_view(app, options);
    add_lsp(app, options);
    add_fmt(app, options);
}

}  // namespace lockstep::cli
