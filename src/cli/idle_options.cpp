#include "cli/idle_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/option_scopes.hpp"
#include "motion/language/read.hpp"

namespace lockstep::cli {
namespace {

bool makes_random_choices(const Options& options) {
    const auto command = options.command;
    return command == test_command || command == learn_command || !options.intentions.empty() ||
           options.random_models ||
           command == (motion::is_motion_file(options.model) ? crosscheck_command : run_command);
}

bool has_no_claims(generate::Target target) {
    using enum generate::Target;
    return target == c || target == cpp || target == poosl || target == aml || target == plantuml;
}

}  // namespace

void warn_of_idle_options(const Options& options, std::span<const char* const> arguments, Diagnostics& diagnostics) {
    const auto warn = [&](std::string_view name, bool is_idle, const char* why) {
        const auto names_it = [&](std::string_view word) { return word.substr(0, word.find('=')) == name; };
        if (is_idle && std::ranges::any_of(arguments, names_it)) {
            diagnostics.warning({}, fmt::format("{} has no effect here", name), why);
        }
    };
    warn("--seed", !makes_random_choices(options), "no choice is made at random");
    warn("--threads", runs_rules(options), "the rules of a language run on one thread");
    warn("--silence-timeout", options.connection.sync, "with --sync the program says when it is silent");
    if (options.command == generate_command && has_no_claims(options.targets.front()) &&
        !(options.properties.empty() && options.property_files.empty())) {
        diagnostics.warning({}, fmt::format("the target '{}' has no properties", name_of(options.targets.front())),
                            "'lockstep check' decides them, and --to smt2 writes them out");
    }
}

}  // namespace lockstep::cli
