#include "cli/commands.hpp"
#include "cli/option_groups.hpp"
#include "cli/quantities.hpp"

namespace lockstep::cli {
namespace {

void add_target(Options& options, const std::string& name) {
    options.targets.push_back(static_cast<generate::Target>(choice_among(generate::target_names, name, "target")));
}

void add_flat(CLI::App& command, Options& options) {
    command.add_flag("--flat", options.flat, "With --to smv: the relation as one TRANS; the same as --to smv-flat");
    command.parse_complete_callback([&options] {
        if (options.flat && std::ranges::count(options.targets, generate::Target::smv) == 0) {
            throw InputError::in_usage("--flat needs --to smv", "only SMV has a flat form");
        }
        if (options.flat) {
            std::ranges::replace(options.targets, generate::Target::smv, generate::Target::flat_smv);
        }
    });
}

}  // namespace

void add_generate(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "generate", generate_command, "Write code or an analysis model",
                                    "  lockstep generate handler.pedal --to c -o out && cc out/*.c\n"
                                    "  lockstep generate handler.pedal dose.props --to promela -o out");
    add_model(command, options);
    add_properties(command, options);
    command
        .add_option_function<std::string>(
            "--to", [&options](const std::string& name) { add_target(options, name); },
            "One of c, cpp, mcrl2, poosl, promela, smv, smt2, aml, plantuml or scxml")
        ->required()
        ->type_name("TARGET");
    add_flat(command, options);
    command.add_option("-o,--output", options.output, "The folder to write to")->required()->type_name("DIR");
}

void add_crosscheck(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "crosscheck", crosscheck_command, "Hold generated artifacts against the semantics",
                    "  lockstep crosscheck handler.pedal\n"
                    "  lockstep crosscheck handler.pedal --artifact edited.mcrl2\n"
                    "  lockstep crosscheck --random 100 --generator './my-generator {model} {out}'");
    command.add_option("MODEL", options.model, "The model, unless they are random")->type_name("");
    add_settings(command, options);
    add_properties(command, options);
    add_list(command, "--to", "TARGET,...", "Only these targets",
             [&options](std::string_view name) { add_target(options, std::string(name)); });
    add_flat(command, options);
    add_repeated(command, "--artifact", "FILE", options.artifacts, "Judge this file or folder instead");
    command
        .add_option_function<std::string>(
            "--random", [&options](const std::string& text) { options.random_models = parse_count("--random", text); },
            "Crosscheck this many random models")
        ->excludes("MODEL", "--artifact", "--property", "--semantics", "--set", "--range")
        ->type_name("N");
    command.add_option("--notation", options.notation, "Of the random models: pedal, machine or motion")
        ->needs("--random")
        ->excludes("--language")
        ->type_name("NAME");
    command.add_option("--generator", options.generator, "Judge what this command leaves in {out} for each {model}")
        ->needs("--random")
        ->type_name("CMD");
    add_junit(command, options);
    add_seed(command, options);
    add_search_options(command, options);
}

}  // namespace lockstep::cli
