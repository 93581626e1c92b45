#include "cli/options.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "base/diagnostic.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/quantities.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::cli {
namespace {

constexpr unsigned max_threads = 1024;

template <class Field, class Parse>
void add_quantity(CLI::App& app, const std::string& name, const char* type, Field& field, Parse parse,
                  const char* help) {
    app.add_option_function<std::string>(
           name, [name, &field, parse](const std::string& text) { field = parse(name, text); }, help)
        ->type_name(type)
        ->group("Limits");
}

/// A command with the options that all of them have.
CLI::App& add_command(CLI::App& app, Options& options, const char* name, Answer (*command)(Context&),
                      const char* summary, const char* examples) {
    CLI::App& sub = *app.add_subcommand(name, summary);
    sub.callback([&options, command] { options.command = command; });
    sub.footer(fmt::format("Examples:\n{}\n\nExit status: 0 pass, 1 fail, 2 error, 3 inconclusive.", examples));
    sub.add_flag("--json", options.json, "Print one JSON object instead of text");
    sub.add_option("--seed", options.seed, "Seed for random choices (default 0)")
        ->check([](const std::string& seed) { return seed.starts_with('-') ? "a seed is not negative" : ""; })
        ->type_name("N");
    add_quantity(sub, "--timeout", "TIME", options.limits.timeout, parse_time, "Stop after this long, as in 10s or 5m");
    add_quantity(sub, "--max-memory", "SIZE", options.limits.max_memory, parse_size,
                 "Stop at this much memory, as in 4G (default: most of what is free)");
    return sub;
}

void add_model(CLI::App& command, Options& options) {
    command.add_option("MODEL", options.model, "The model")->required()->type_name("");
}

void add_search_options(CLI::App& command, Options& options) {
    add_quantity(command, "--max-states", "N", options.limits.max_states, parse_count,
                 "Stop past this many states, as in 1000 or 2M");
    command.add_option("--threads", options.limits.threads, "Threads to use (default: one for each processor)")
        ->check(CLI::Range(1U, max_threads).description(""))
        ->type_name("N");
    command
        .add_option_function<std::string>(
            "--engine",
            [](const std::string& engine) {
                if (engine != "explicit") {
                    throw InputError::in_usage(fmt::format("the engine {} is not supported", in_quotes(engine)),
                                               "the only engine is 'explicit'");
                }
            },
            "How to search: explicit")
        ->type_name("NAME");
}

/// An option whose value is a list with commas, and that may be repeated.
void add_list(CLI::App& command, const std::string& name, const char* type, const char* help,
              const std::function<void(std::string_view)>& take) {
    command.add_option(name)->description(help)->type_name(type)->take_all()->each(
        [name, take](const std::string& list) {
            for (const std::string_view item : lts::split_outside_brackets(list, ',')) {
                if (item.empty()) {
                    throw InputError::in_usage(name + " has an empty name", "separate names by single commas");
                }
                take(item);
            }
        });
}

void add_relabelling(CLI::App& command, Options& options) {
    add_list(
        command, "--rename", "OLD=NEW,...", "Respell these labels, actions or arguments",
        [&options](std::string_view item) {
            const std::vector<std::string_view> names = lts::split_outside_brackets(item, '=');
            if (names.size() != 2 || names[0].empty() || names[1].empty()) {
                throw InputError::in_usage("--rename needs OLD=NEW, not " + in_quotes(item),
                                           "for example --rename None=NONE");
            }
            if (options.relabelling.renamed.try_emplace(std::string(names[0]), names[1]).first->second != names[1]) {
                throw InputError::in_usage("--rename has two new names for " + in_quotes(names[0]), "keep one");
            }
        });
    add_list(command, "--hide", "NAME,...", "Make these actions internal",
             [&options](std::string_view name) { options.relabelling.hidden.emplace(name); });
    add_list(command, "--keep", "NAME,...", "Make all actions but these internal",
             [&options](std::string_view name) { options.relabelling.kept.emplace(name); });
}

/// `--by`, for the first `count` relations.
void add_relation(CLI::App& command, Options& options, std::size_t count) {
    const std::vector<std::string> names(equivalence::relation_names.begin(),
                                         equivalence::relation_names.begin() + count);
    const auto choose = [&options, names](const std::string& name) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) {
            const std::string choices = "choose " + listed(names, "or");
            const bool is_refinement = std::ranges::count(equivalence::relation_names, name) > 0;
            throw is_refinement
                ? InputError::in_usage(in_quotes(name) + " is a refinement, not an equivalence", choices)
                : InputError::in_usage("unknown relation " + in_quotes(name), suggestion(name, names, choices));
        }
        options.relation = static_cast<equivalence::Relation>(found - names.begin());
    };
    command.add_option_function<std::string>("--by", choose, "One of " + listed(names, "or"))
        ->required()
        ->type_name("RELATION");
}

void add_outputs(CLI::App& command, Options& options) {
    add_list(command, "--outputs", "NAME,...", "For ioco: the outputs among the actions without a direction",
             [&options](std::string_view name) { options.outputs.emplace(name); });
}

/// `--trace` and `--steps`; returns the latter.
CLI::Option* add_trace(CLI::App& command, Options& options) {
    CLI::Option* const trace =
        command.add_option("--trace", options.trace, "Replay this file, which has a label a line")->type_name("FILE");
    const auto keep = [&options](const std::vector<std::string>& steps) { options.steps = steps; };
    return command.add_option_function<std::vector<std::string>>("--steps", keep, "Replay these labels")
        ->excludes(trace)
        ->type_name("LABEL");
}

void add_connection(CLI::App& command, Options& options) {
    testing::Connection& connection = options.connection;
    CLI::Option_group& program = *command.add_option_group("Program");
    program.add_option("--sut", connection.command, "The command that starts the program")->type_name("CMD");
    program.add_option("--connect", connection.address, "Speak to it over TCP")->type_name("HOST:PORT");
    program.require_option(1, 2);
    command.add_flag("--sync", connection.sync, "It answers #sync and #reset");
    add_quantity(command, "--startup-timeout", "TIME", connection.startup, parse_time,
                 "Wait this long for it to start (default 10s)");
    add_quantity(command, "--answer-timeout", "TIME", connection.answer, parse_time,
                 "Wait this long for an answer that is due (default 5s)");
    add_quantity(command, "--silence-timeout", "TIME", connection.silence, parse_time,
                 "Without --sync, take this long as silence (default 200ms)");
}

void add_test(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "test", test_command, "Test a running program against the model",
                                    "  lockstep test handler.pedal --sut './handler --adapter' --sync");
    add_model(command, options);
    add_connection(command, options);
    add_outputs(command, options);
    add_quantity(command, "--max-inputs", "N", options.max_inputs, parse_count, "Stop after this many inputs");
    const auto choose_walk = [&options](const std::string& text) { options.walk = parse_count("--walk", text); };
    command
        .add_option_function<std::string>("--walk", choose_walk,
                                          "Send N random inputs instead of covering every transition")
        ->excludes(add_trace(command, options), "--trace")
        ->type_name("N");
    command.add_option("--save-trace", options.save_trace, "Save a failure, to replay it with --trace")
        ->type_name("FILE");
    command.add_option("--junit", options.junit, "Write a report for CI")->type_name("FILE");
    add_search_options(command, options);
}

void add_compare(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "compare", compare_command, "Is LEFT equivalent to, or a refinement of, RIGHT?",
                    "  lockstep compare old.pedal handler.pedal --by branching --hide DiskFills,DiskFreed");
    command.add_option("LEFT", options.model, "A model; for a refinement, the implementation")
        ->required()
        ->type_name("");
    command.add_option("RIGHT", options.other_model, "A model; for a refinement, the specification")
        ->required()
        ->type_name("");
    add_relation(command, options, equivalence::relation_names.size());
    add_relabelling(command, options);
    add_outputs(command, options);
    command.add_option("--save-trace", options.save_trace, "Save the trace that tells them apart")->type_name("FILE");
    command.add_option("--save-formula", options.save_formula, "Save the formula that tells them apart")
        ->type_name("FILE");
    add_search_options(command, options);
}

void add_reduce(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "reduce", reduce_command, "Build the least equivalent state space",
                    "  lockstep reduce handler.pedal --by branching --hide DiskFills,DiskFreed -o small.aut");
    add_model(command, options);
    add_relation(command, options, static_cast<std::size_t>(equivalence::Relation::weak_trace) + 1);
    add_relabelling(command, options);
    command.add_option("-o,--output", options.output, "Write it as .aut or .dot")->type_name("FILE");
    add_search_options(command, options);
}

void add_learn(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "learn", learn_command, "Learn a Mealy machine from a program",
                                    "  lockstep learn --sut ./handler --sync --inputs inputs.txt -o learned.dot");
    add_connection(command, options);
    command.add_option("--inputs", options.inputs, "The inputs to try, one a line")->required()->type_name("FILE");
    command.add_option("-o,--output", options.output, "Write the last hypothesis as .dot")
        ->required()
        ->type_name("FILE");
    add_quantity(command, "--budget", "N", options.max_inputs, parse_count, "Send at most this many inputs");
    add_quantity(command, "--effort", "N", options.effort, parse_count,
                 "Test with this many inputs a transition (default 1000, without --sync 10)");
    add_quantity(command, "--max-states", "N", options.limits.max_states, parse_count, "Stop past this many states");
}

void add_check(CLI::App& app, Options& options) {
    CLI::App& command = add_command(
        app, options, "check", check_command, "Check properties; by default deadlock freedom and the model's own",
        "  lockstep check handler.pedal\n"
        "  lockstep check handler.pedal --property 'reachable OutputType == Series'\n"
        "  lockstep check handler.pedal --property 'ShotOff leads to output' --junit report.xml");
    add_model(command, options);
    add_relabelling(command, options);
    command.add_option("FILE", options.property_files, "Properties, as .props or .mcf")->type_name("");
    command.add_option("--property", options.properties, "A property to check; may be repeated")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    command.add_option("--save-trace", options.save_trace, "Save the first counterexample, or else the first witness")
        ->type_name("FILE");
    command
        .add_option("--save-graph", options.save_graph,
                    "Save the first evidence that is no single path, as .aut or .dot")
        ->type_name("FILE");
    command.add_option("--junit", options.junit, "Write a report for CI")->type_name("FILE");
    command.add_option("--expect-fail", options.expect_fail, "Pass this property only if it fails; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME");
    command.add_option("--evidence", options.evidence, "Save each property's evidence in this folder")
        ->type_name("DIR");
    add_search_options(command, options);
}

void add_explore(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "explore", explore_command, "Build the state space",
                                    "  lockstep explore handler.pedal\n"
                                    "  lockstep explore handler.pedal -o handler.aut");
    add_model(command, options);
    add_relabelling(command, options);
    command.add_option("-o,--output", options.output, "Write it as .aut or .dot")->type_name("FILE");
    add_search_options(command, options);
}

void add_simulate(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "simulate", simulate_command, "Step by hand, or replay a trace",
                                    "  lockstep simulate handler.pedal\n"
                                    "  lockstep simulate handler.pedal --trace failure.trace --interactive");
    add_model(command, options);
    add_relabelling(command, options);
    CLI::Option* const steps = add_trace(command, options);
    command.add_option("--loop", options.loop, "Then replay these labels, as a loop")->needs(steps)->type_name("LABEL");
    command.add_flag("-i,--interactive", options.interactive, "Go on by hand after the replay");
}

void add_run(CLI::App& app, Options& options) {
    add_model(add_command(app, options, "run", run_command, "Act as a program that speaks the adapter protocol",
                          "  printf 'ShotOn\\n#sync\\n' | lockstep run handler.pedal"),
              options);
}

/// CLI11 only says that something was left over. This names the first such word, and what it may have meant.
InputError unexpected_word(const CLI::App& app, const CLI::App& command, const std::string& word,
                           const std::string& hint) {
    std::vector<std::string> known;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : command.get_options()) {
            known.push_back(option->get_name());
        }
        return InputError::in_usage("unknown option " + in_quotes(word), suggestion(word, known, hint));
    }
    if (&command != &app) {
        return InputError::in_usage("unexpected argument " + in_quotes(word), hint);
    }
    for (const CLI::App* sub : app.get_subcommands({})) {
        known.push_back(sub->get_name());
    }
    return InputError::in_usage("unknown command " + in_quotes(word),
                                suggestion(word, known, "the commands are " + listed(known, "and")));
}

}  // namespace

Options parse_options(std::span<const char* const> arguments) {
    Options options{.program = arguments.front()};
    options.limits.threads = std::min(usable_processors(), max_threads);

    CLI::App app("Lockstep verifies and runs models of controllers.", "lockstep");
    app.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
    app.require_subcommand(1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.footer("Example:\n  lockstep check handler.pedal\n\n'lockstep COMMAND --help' describes a command.");
    for (const auto add :
         {add_check, add_explore, add_simulate, add_compare, add_reduce, add_test, add_learn, add_run}) {
        add(app, options);
    }
    for (CLI::App* command : app.get_subcommands({})) {
        command->group("Commands");
        for (CLI::Option* option : command->get_options()) {
            if (const std::string type = option->get_type_name(); type == "FILE" || type == "DIR") {
                option->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; });
            }
        }
    }

    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::CallForVersion& version) {
        return {.help = fmt::format("{}\n", version.what())};
    } catch (const CLI::CallForHelp&) {
        return {.help = app.help()};
    } catch (const CLI::ParseError& error) {
        const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
        const std::string hint =
            fmt::format("see 'lockstep {}--help'", &command == &app ? "" : command.get_name() + " ");
        if (const std::vector<std::string> extra = app.remaining(true); !extra.empty()) {
            throw unexpected_word(app, command, extra.front(), hint);
        }
        throw InputError::in_usage(&command == &app ? "a command is required" : printable(error.what()), hint);
    }
    return options;
}

}  // namespace lockstep::cli
