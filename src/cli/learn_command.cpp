#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <set>

#include "base/checkpoint_folder.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "lts/mealy_file.hpp"
#include "testing/learn/learn.hpp"

namespace lockstep::cli {
namespace {

using testing::learn::Outcome;

std::vector<std::string> read_inputs(const std::string& path) {
    const std::shared_ptr<const Source> source = Source::from_file(path);
    const std::string_view text = source->text();
    std::vector<std::string> inputs;
    std::set<std::string> seen;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find('\n', begin), text.size());
        const std::string_view line = trimmed(text.substr(begin, end - begin));
        if (!line.empty() && !line.starts_with('#')) {
            const std::string_view input = trimmed(line.substr(line.starts_with('?') ? 1 : 0));
            if (input.empty() || input.starts_with('#') || line.starts_with('!')) {
                throw InputError({source, begin, end}, in_quotes(line) + " cannot be sent as an input",
                                 "write one input a line");
            }
            if (seen.insert(lts::label_key(input)).second) {
                inputs.emplace_back(input);
            }
        }
        begin = end + 1;
    }
    if (inputs.empty()) {
        throw InputError::in_file(path, "there are no inputs in this file", "write one input a line");
    }
    return inputs;
}

std::string section(std::string_view title, const std::vector<std::string>& lines) {
    std::string text = fmt::format("{}\n{}", title, lines.empty() ? "  (nothing)\n" : "");
    for (const std::string& line : lines) {
        text += fmt::format("  {}\n", printable(line));
    }
    return text + '\n';
}

std::string how_well_tested(const Outcome& outcome) {
    if (!outcome.is_consistent) {
        return "It is unfinished and untested: some transitions may be guessed or missing.\n";
    }
    if (outcome.tests == 0) {
        return "It agrees with every run, but has passed no test.\n";
    }
    return fmt::format("It agrees with every run, and then passed {} of {} in all.\n",
                       counted(outcome.tests, "random test"), counted(outcome.test_inputs, "input"));
}

/// Adds the runs that show the program's fault.
void show_fault(const Outcome& outcome, const std::string& error_output, Answer& answer) {
    if (outcome.earlier_trace) {
        answer.text += section("One run", *outcome.earlier_trace);
        answer.json.texts("earlier_trace", *outcome.earlier_trace);
    }
    answer.text += section(outcome.earlier_trace ? "Another, with the same inputs" : "The last run", outcome.trace);
    if (!trimmed(error_output).empty()) {
        answer.text += section("Its error output", absl::StrSplit(error_output, '\n', absl::SkipEmpty()));
    }
    answer.json.text("fault", *outcome.fault).texts("trace", outcome.trace).text("error_output", error_output);
}

}  // namespace

Answer learn_command(Context& context) {
    const Options& options = context.options;
    const std::uint64_t usual_effort = options.connection.sync ? 1000 : 10;
    const testing::learn::Settings settings{.inputs = read_inputs(options.inputs),
                                            .max_inputs = options.max_inputs,
                                            .effort = options.effort.value_or(usual_effort),
                                            .seed = options.seed};
    if (!absl::EndsWithIgnoreCase(options.output, ".dot")) {
        throw InputError::in_file(options.output, "a Mealy machine is written for Graphviz", "end the name in .dot");
    }
    require_writable(options.output);

    std::optional<testing::learn::Journal> journal;
    if (!options.checkpoint.empty()) {
        journal.emplace(options.checkpoint, testing::learn::Job{options.connection, settings.inputs}, options.resume);
    }
    const std::size_t recorded = journal ? journal->earlier().answers.size() : 0;
    if (options.resume) {
        context.console.note(resuming_note(options.checkpoint, recorded == 0 ? "" : counted(recorded, "answer")));
    }

    testing::Program program(options.connection);
    const Outcome outcome = testing::learn::learn(program, journal ? &*journal : nullptr, settings, context.budget);
    const lts::MealyMachine& machine = outcome.machine;
    lts::write_mealy(machine, options.output);

    const auto is_silent = [](const lts::MealyMachine::Transition& one) { return one.outputs.empty(); };
    if (!outcome.fault && !outcome.stopped && std::ranges::all_of(machine.transitions, is_silent)) {
        context.diagnostics.warning({}, "the program answered no input",
                                    "see that the inputs are spelled as it reads them, and that it flushes its output");
        context.show_warnings();
    }

    Answer answer{.verdict = outcome.fault ? Verdict::fail : outcome.stopped ? Verdict::inconclusive : Verdict::pass};
    answer.json.count("states", machine.states).count("transitions", machine.transitions.size());
    answer.json.count("resets", outcome.resets)
        .count("symbols", outcome.inputs)
        .count("sent_symbols", program.inputs());
    answer.json.flag("consistent", outcome.is_consistent);
    answer.json.count("tests", outcome.tests).count("test_symbols", outcome.test_inputs);
    std::string ending = "the hypothesis passed its tests, which is evidence and no proof";
    if (outcome.fault) {
        show_fault(outcome, program.error_output(), answer);
        ending = "the program " + *outcome.fault;
    } else if (outcome.stopped) {
        answer.json.text("reason", "stopped " + *outcome.stopped);
        ending = "stopped " + *outcome.stopped;
    }
    answer.text += fmt::format("{}, {}, from {} and {}; wrote {}\n", counted(machine.states, "state"),
                               counted(machine.transitions.size(), "transition"), counted(outcome.inputs, "input"),
                               counted(outcome.resets, "reset"), printable(options.output));
    if (recorded > 0) {
        answer.text += program.resets() == 0 ? "The program was not run: every answer came from the checkpoint.\n"
                                             : fmt::format("This run sent {}; the checkpoint saved the rest.\n",
                                                           counted(program.inputs(), "input"));
    }
    answer.text += how_well_tested(outcome);
    answer.text += fmt::format("{}: {}\n", context.console.style().verdict(answer.verdict), ending);
    return answer;
}

}  // namespace lockstep::cli
