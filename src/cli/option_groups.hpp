#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "cli/options.hpp"

namespace lockstep::cli {

constexpr unsigned max_threads = 1024;

template <class Field, class Parse>
void add_quantity(CLI::App& app, const std::string& name, const char* type, Field& field, Parse parse,
                  const char* help) {
    app.add_option_function<std::string>(
           name,
           [first = name.substr(0, name.find(',')), &field, parse](const std::string& text) {
               field = parse(first, text);
           },
           help)
        ->type_name(type)
        ->group("Limits");
}

/// A command with the options that all of them have.
CLI::App& add_command(CLI::App& app, Options& options, const char* name, Answer (*command)(Context&),
                      const char* summary, const char* examples);

/// An option whose value is a list with commas, and that may be repeated.
void add_list(CLI::App& command, const std::string& name, const char* type, const char* help,
              const std::function<void(std::string_view)>& take);

/// The place of an option's value among the names. Throws `InputError`, which calls it `what`.
std::size_t choice_among(std::span<const std::string_view> names, const std::string& value, std::string_view what);

/// MODEL, and with it the options of `add_settings`.
void add_model(CLI::App& command, Options& options);

/// `--semantics`, `--set`, `--range` and `--language`.
void add_settings(CLI::App& command, Options& options);

CLI::Validator number_between(std::size_t least, std::size_t most);

CLI::Option* add_seed(CLI::App& command, Options& options);
void add_languages(CLI::App& command, Options& options);
void add_max_states(CLI::App& command, Options& options);
void add_threads(CLI::App& command, Options& options);
void add_junit(CLI::App& command, Options& options);

/// `--junit` and `--html`.
void add_reports(CLI::App& command, Options& options);

/// `--checkpoint` and `--resume`; returns the former.
CLI::Option* add_checkpoint(CLI::App& command, Options& options);

/// An option that takes one value each time it is given, and says so in its help.
CLI::Option* add_repeated(CLI::App& command, const char* name, const char* type, std::vector<std::string>& values,
                          const std::string& help);

/// `--max-states`, `--threads` and `--engine`, for a command that has only the explicit engine.
void add_search_options(CLI::App& command, Options& options);

/// The same for one that has the engines up to `last`, and checkpoints.
/// Without `--engine`, an option that needs one selects it.
void add_engine_choice(CLI::App& command, Options& options, Engine last, Answer (*answer)(Context&));
void add_relabelling(CLI::App& command, Options& options);
void add_properties(CLI::App& command, Options& options);
void add_outputs(CLI::App& command, Options& options);

/// `--trace` and `--steps`; returns the latter.
CLI::Option* add_trace(CLI::App& command, Options& options);

// Commands whose options have files of their own.
void add_generate(CLI::App& app, Options& options);
void add_crosscheck(CLI::App& app, Options& options);
void add_test(CLI::App& app, Options& options);
void add_suite(CLI::App& app, Options& options);
void add_learn(CLI::App& app, Options& options);
void add_transformation_commands(CLI::App& app, Options& options);
void add_editing_commands(CLI::App& app, Options& options);

}  // namespace lockstep::cli
