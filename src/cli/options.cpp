#include "cli/options.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include <filesystem>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/launch.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/declare_commands.hpp"
#include "cli/file_arguments.hpp"
#include "cli/motion/commands.hpp"
#include "cli/option_groups.hpp"
#include "cli/option_scopes.hpp"
#include "cli/quantities.hpp"
#include "cli/usage_errors.hpp"

namespace lockstep::cli {
namespace {

/// `--by`, for the first `count` relations.
CLI::Option* add_relation(CLI::App& command, Options& options, std::size_t count) {
    const std::vector<std::string> names(equivalence::relation_names.begin(),
                                         equivalence::relation_names.begin() + count);
    const auto choose = [&options, names](const std::string& name) {
        if (std::ranges::count(std::span(equivalence::relation_names).subspan(names.size()), name) > 0) {
            throw InputError::in_usage(in_quotes(name) + " is a refinement, not an equivalence",
                                       "choose " + listed(names, "or"));
        }
        options.relation = static_cast<equivalence::Relation>(
            choice_among(std::span(equivalence::relation_names).first(names.size()), name, "relation"));
    };
    return command.add_option_function<std::string>("--by", choose, "One of " + listed(names, "or"))
        ->type_name("RELATION");
}

void add_compare(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "compare", compare_command, "Is LEFT equivalent to, or a refinement of, RIGHT?",
                    "  lockstep compare old.pedal handler.pedal --by branching --hide DiskFills,DiskFreed\n"
                    "  lockstep compare door.machine --semantics STATEMATE --semantics UML");
    command.add_option("LEFT", options.model, "A model; for a refinement, the implementation")
        ->required()
        ->type_name("");
    command
        .add_option("RIGHT", options.other_model,
                    "A model; for a refinement, the specification. With two --semantics, LEFT by default")
        ->type_name("");
    add_settings(command, options);
    options.relation = equivalence::Relation::weak_trace;
    const CLI::Option* const by = add_relation(command, options, equivalence::relation_names.size());
    add_relabelling(command, options);
    add_outputs(command, options);
    command.add_flag("--labels-only", options.labels_only,
                     "Under two semantics, ignore the states and variables at rest");
    command.callback([&options, by] {
        if (options.other_model.empty() && options.semantics.size() < 2) {
            throw InputError::in_usage("RIGHT is required", "or give --semantics twice, to compare LEFT under both");
        }
        if (by->empty() && options.semantics.empty() && !is_about_motion(options)) {
            throw InputError::in_usage("--by is required", "--by RELATION: " + by->get_description());
        }
        options.command = compare_command;
    });
    command.add_option("--save-trace", options.save_trace, "Save the trace that tells them apart")->type_name("FILE");
    command.add_option("--save-formula", options.save_formula, "Save the formula that tells them apart")
        ->type_name("FILE");
    add_reports(command, options);
    add_search_options(command, options);
}

void add_reduce(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "reduce", reduce_command, "Build the least equivalent state space",
                    "  lockstep reduce handler.pedal --by branching --hide DiskFills,DiskFreed -o small.aut");
    add_model(command, options);
    add_relation(command, options, static_cast<std::size_t>(equivalence::Relation::weak_trace) + 1)->required();
    add_relabelling(command, options);
    command.add_option("-o,--output", options.output, "Write it as .aut or .dot")->type_name("FILE");
    add_search_options(command, options);
}

void add_check(CLI::App& app, Options& options) {
    CLI::App& command = add_command(
        app, options, "check", check_command, "Check properties; by default deadlock freedom and the model's own",
        "  lockstep check handler.pedal\n"
        "  lockstep check handler.pedal --property 'reachable OutputType == Series'\n"
        "  lockstep check handler.pedal --property 'ShotOff leads to output' --junit report.xml");
    add_model(command, options);
    add_relabelling(command, options);
    add_properties(command, options);
    command.add_option("--save-trace", options.save_trace, "Save the first counterexample, or else the first witness")
        ->type_name("FILE");
    command
        .add_option("--save-graph", options.save_graph,
                    "Save the first evidence that is no single path, as .aut or .dot")
        ->type_name("FILE");
    add_reports(command, options);
    add_repeated(command, "--expect-fail", "NAME", options.expect_fail, "Pass this property only if it fails");
    command.add_option("--evidence", options.evidence, "Save each property's evidence in this folder")
        ->type_name("DIR");
    add_engine_choice(command, options, Engine::smt, check_command);
    add_quantity(command, "--depth", "N", options.depth, parse_count, "The most steps that the SMT engine looks ahead");
    command.add_flag("--no-slice", options.no_slice, "Keep what the properties do not depend on");
}

void add_explore(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "explore", explore_command, "Build the state space",
                                    "  lockstep explore handler.pedal\n"
                                    "  lockstep explore handler.pedal -o handler.aut");
    add_model(command, options);
    add_relabelling(command, options);
    command.add_option("-o,--output", options.output, "Write it as .aut or .dot")->type_name("FILE");
    add_engine_choice(command, options, Engine::bdd, explore_command);
}

void add_simulate(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "simulate", simulate_command, "Step by hand, or replay a trace",
                                    "  lockstep simulate handler.pedal\n"
                                    "  lockstep simulate handler.pedal --trace failure.trace --interactive");
    add_model(command, options);
    add_relabelling(command, options);
    CLI::Option* const steps = add_trace(command, options);
    command.add_option("--loop", options.loop, "Then replay these labels, as a loop")->needs(steps)->type_name("LABEL");
    command.add_flag("--run-timers", options.run_timers, "Then let a machine's timers fire, in order");
    command.add_flag("--derivations", options.derivations, "Show the inference rules that give each step")
        ->needs("--language");
    command.add_flag("-i,--interactive", options.interactive, "Go on by hand after the replay");
}

void add_run(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "run", run_command, "Act as a program that speaks the adapter protocol",
                    "  printf 'ShotOn\\n#sync\\n' | lockstep run handler.pedal");
    add_model(command, options);
    add_relabelling(command, options);
    add_seed(command, options);
}

constexpr const char* unlisted_group = "Unlisted";

/// Shows after an option only its value. What it needs and excludes is told when that is not heeded.
class PlainFormatter : public CLI::Formatter {
  public:
    std::string make_group(std::string group, bool is_positional, std::vector<const CLI::Option*> opts) const override {
        return group == unlisted_group ? "" : Formatter::make_group(std::move(group), is_positional, std::move(opts));
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        const std::string type = option->get_expected_max() == 0 ? "" : option->get_type_name();
        return fmt::format("{}{}{}{}", type.empty() ? "" : " ", type, option->get_allow_extra_args() ? "..." : "",
                           option->get_required() && option->nonpositional() ? " (required)" : "");
    }
};

/// All that were given, but for those that only say where results go or how to reach a program. A page is sent to
/// others, so files are named without their folders.
std::vector<std::string> options_to_show(const CLI::App& command) {
    const std::set<std::string> left_out{
        "--html",    "--json", "--junit",      "--evidence",     "--counterexamples", "--port",  "--save-trace",
        "--threads", "--sut",  "--save-graph", "--save-formula", "--connect",         "--output"};
    std::vector<std::string> shown;
    for (const CLI::Option* option : command.get_options()) {
        const std::string name = option->get_name();
        if (option->empty() || !name.starts_with("--") || left_out.contains(name)) {
            continue;
        }
        std::vector<std::string> values = option->results();
        if (option->get_type_name().starts_with("FILE")) {
            for (std::string& value : values) {
                value = std::filesystem::path(value).filename();
            }
        }
        if (option->get_expected_max() == 0) {
            shown.push_back(name);
        } else if (option->get_allow_extra_args()) {
            shown.push_back(fmt::format("{} {}", name, fmt::join(values, " ")));
        } else {
            for (const std::string& value : values) {
                shown.push_back(fmt::format("{} {}", name, value));
            }
        }
    }
    return shown;
}

/// The ranks on one machine share its processors.
unsigned default_threads() {
    const unsigned usable = usable_processors();
    const unsigned ranks = launch().ranks_here;
    return ranks == 1 ? usable : std::clamp(std::thread::hardware_concurrency() / ranks, 1U, usable);
}

}  // namespace

std::string_view release() { return LOCKSTEP_VERSION; }

void declare_commands(CLI::App& app, Options& options) {
    app.name("lockstep")->description("Lockstep verifies and runs models of controllers.");
    app.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app.require_subcommand(1);
    app.formatter(std::make_shared<PlainFormatter>());
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.footer("Example:\n  lockstep check handler.pedal\n\n'lockstep COMMAND --help' describes a command.");
    for (const auto add :
         {add_check, add_explore, add_simulate, add_compare, add_reduce, add_generate, add_crosscheck, add_test,
          add_suite, add_learn, add_run, add_transformation_commands, add_editing_commands}) {
        add(app, options);
    }
    for (CLI::App* command : app.get_subcommands({})) {
        command->group("Commands");
        for (CLI::Option* option : command->get_options()) {
            if (const std::string type = option->get_type_name(); type == "FILE" || type == "DIR") {
                option->check([](const std::string& path) { return path.empty() ? "needs a name" : ""; });
            }
        }
    }
}

Options parse_options(std::span<const char* const> arguments) {
    Options options{.program = arguments.front()};
    options.limits.threads = std::min(default_threads(), max_threads);

    CLI::App app;
    declare_commands(app, options);
    for (CLI::App* command : app.get_subcommands({})) {
        if (command->get_option_no_throw("--seed") == nullptr) {
            add_seed(*command, options)->group(unlisted_group);  // a script may give it to every command
        }
    }
    std::vector<const char*> words(arguments.begin(), arguments.end());
    if (words.size() > 1 && words[1] == std::string_view("help")) {
        words.erase(words.begin() + 1);
        words.push_back("--help");
    }
    try {
        app.parse(static_cast<int>(words.size()), words.data());
    } catch (const CLI::CallForVersion& version) {
        return {.help = fmt::format("{}\n", version.what())};
    } catch (const CLI::CallForHelp&) {
        return {.help = app.help()};
    } catch (const CLI::ParseError& error) {
        throw usage_error(app, error);
    }
    const CLI::App& command = *app.get_subcommands().front();
    Usage usage{command.get_name(), options, {}};
    for (const CLI::Option* option : command.get_options()) {
        if (!option->empty() && option->nonpositional()) {
            usage.given.insert(option->get_name());
        }
    }
    require_fitting_files(usage.command, options);
    refuse_misplaced_options(usage);
    options.warnings = idle_options(usage);
    options.shown = options_to_show(command);
    options.limits.threads = runs_rules(options) ? 1 : options.limits.threads;
    options.command = is_lone_definition(usage.command, options) ? definition_command : options.command;
    return options;
}

}  // namespace lockstep::cli
