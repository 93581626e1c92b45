#include "cli/commands.hpp"
#include "cli/option_groups.hpp"
#include "cli/quantities.hpp"
#include "motion/language/read.hpp"
#include "motion/testing/maker.hpp"

namespace lockstep::cli {
namespace {

void add_connection(CLI::App& command, Options& options) {
    testing::Connection& connection = options.connection;
    command.add_option("--sut", connection.command, "The command that starts the program")->type_name("CMD");
    command.add_option("--connect", connection.address, "Speak to the program over TCP")->type_name("HOST:PORT");
    command.add_flag("--sync", connection.sync, "The program answers #sync, #reset and #elapse");
    add_seed(command, options);
    add_quantity(command, "--startup-timeout", "TIME", connection.startup, parse_time,
                 "Wait this long for the program to start (default 10s)");
    add_quantity(command, "--answer-timeout", "TIME", connection.answer, parse_time,
                 "Wait this long for an answer that is due (default 5s)");
    add_quantity(command, "--silence-timeout", "TIME", connection.silence, parse_time,
                 "Without --sync, take this long as silence (default 200ms)");
}

/// `--cover`, `--tolerance` and `--complete`; returns the last. The model must be added before them.
CLI::Option* add_goals(CLI::App& command, Options& options) {
    constexpr std::size_t most_extra_states = 1000;
    const auto choose = [&options](const std::string& name) {
        constexpr const char* what = "kind of coverage";
        if (motion::is_motion_file(options.model)) {
            options.motion_cover = static_cast<motion::Cover>(choice_among(motion::cover_names, name, what));
        } else {
            options.measure = static_cast<testing::Measure>(choice_among(testing::measure_names, name, what));
        }
    };
    command
        .add_option_function<std::string>(
            "--cover", choose,
            "transitions (default), states, rules, branches or inputs; for .motion all (default), states or limits")
        ->type_name("WHAT");
    const auto tolerate = [&options](const std::string& text) {
        options.tolerance = motion::read_tolerance(text);
        if (!options.tolerance) {
            throw InputError::in_usage("--tolerance needs a number from 0 to 0.1", "for example --tolerance 1e-4");
        }
    };
    command
        .add_option_function<std::string>("--tolerance", tolerate,
                                          "For .motion: the share by which a speed may be off (default 1e-6)")
        ->type_name("X");
    return command.add_option("--complete", options.extra_states, "Find every fault of a program with K extra states")
        ->check(number_between(0, most_extra_states))
        ->excludes("--cover")
        ->type_name("K");
}

}  // namespace

void add_test(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "test", test_command, "Test a running program against the model",
                                    "  lockstep test handler.pedal --sut './handler --adapter' --sync\n"
                                    "  lockstep test --suite handler.suite --sut ./handler --junit report.xml");
    command.add_option("MODEL", options.model, "The model; a suite can do without")->type_name("");
    add_settings(command, options);
    add_connection(command, options);
    add_outputs(command, options);
    add_relabelling(command, options);
    add_quantity(command, "--max-inputs", "N", options.max_inputs, parse_count, "Stop after this many inputs");
    add_goals(command, options)->excludes(add_trace(command, options), "--trace");
    const auto choose_walk = [&options](const std::string& text) { options.walk = parse_count("--walk", text); };
    command.add_option_function<std::string>("--walk", choose_walk, "Send N random inputs instead of covering")
        ->excludes("--complete", "--steps", "--trace")
        ->type_name("N");
    command.add_option("--suite", options.suite, "Run the tests that 'lockstep suite' wrote")
        ->excludes("--complete", "--steps", "--trace", "--walk")
        ->type_name("FILE");
    command.add_option("--only", options.only, "Run just this test of the suite")->needs("--suite")->type_name("NAME");
    command.add_flag("--keep-going", options.keep_going, "Go on after a failure");
    command.add_option("--save-trace", options.save_trace, "Save the first failure, to replay it with --trace")
        ->type_name("FILE");
    command.add_option("--save-graph", options.save_graph, "Save the state space with its gaps, as .aut or .dot")
        ->type_name("FILE");
    add_reports(command, options);
    add_search_options(command, options);
}

void add_suite(CLI::App& app, Options& options) {
    CLI::App& command = add_command(app, options, "suite", suite_command, "Write test cases to run without the model",
                                    "  lockstep suite handler.pedal --cover branches -o handler.suite\n"
                                    "  lockstep suite handler.pedal handler.satel --negative");
    add_model(command, options);
    add_outputs(command, options);
    add_relabelling(command, options);
    add_goals(command, options);
    CLI::Option* const intentions =
        command.add_option("INTENTIONS", options.intentions, "A .satel file that says which tests are wanted")
            ->excludes("--cover", "--complete")
            ->type_name("");
    command.add_flag("--negative", options.negative, "Also deny the formulas that the model refutes")
        ->needs(intentions);
    const auto choose_format = [&options](const std::string& name) {
        choice_among(std::array<std::string_view, 2>{"plain", "suite"}, name, "format");
        options.format = name;
    };
    command
        .add_option_function<std::string>("--format", choose_format,
                                          "plain (just the formulas) or suite (default with -o)")
        ->needs(intentions)
        ->type_name("FORM");
    command.add_option("-o,--output", options.output, "Write it here, and not to the terminal")->type_name("FILE");
    add_seed(command, options);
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
    add_quantity(command, "--budget,--max-inputs", "N", options.max_inputs, parse_count, "Stop after this many inputs");
    add_quantity(command, "--effort", "N", options.effort, parse_count,
                 "Test with this many inputs a transition (default 1000, without --sync 10)");
    add_max_states(command, options);
    add_checkpoint(command, options);
}

}  // namespace lockstep::cli
