#include <fmt/core.h>

#include <algorithm>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/motion/commands.hpp"
#include "cli/replay.hpp"
#include "cli/test_arguments.hpp"
#include "motion/testing/maker.hpp"
#include "report/motion/test_report.hpp"

namespace lockstep::cli {
namespace {

void refuse_test_options(const Options& options, const std::string& file) {
    const bool is_given = !options.suite.empty() || options.walk;
    const std::vector<std::tuple<bool, const char*, const char*>> refusals{
        {options.extra_states.has_value(), "--complete", "no finite test is complete for real readings"},
        {!options.save_graph.empty(), "--save-graph", "--json lists what is not covered"},
        {!options.intentions.empty(), "a file of intentions", "--cover chooses the goals"},
        {is_given && (options.motion_cover || options.measure != testing::Measure::transitions),
         "--cover with --walk or --suite", "leave it out"},
    };
    for (const auto& [applies, what, hint] : refusals) {
        if (applies) {
            throw InputError::in_file(file, std::string(what) + " is not supported for .motion files and their suites",
                                      hint);
        }
    }
}

/// Saves the first failure's trace, if the options ask for that.
std::string replay_of(const report::MotionTestReport& report, std::size_t number, const Options& options) {
    const motion::TestOutcome& outcome = report.outcome;
    lts::Trace inputs(outcome.failures[number].exchanges.size());
    std::ranges::transform(outcome.failures[number].exchanges, inputs.begin(), &motion::Exchange::input);
    const std::string saved = number == 0 ? options.save_trace : "";
    if (!saved.empty()) {
        write_file(saved, lts::spell_trace(inputs));
    }
    const bool is_usual = !options.tolerance && report.suite.tolerance == motion::default_tolerance;
    const std::string program =
        connection_options(options) + (is_usual ? "" : fmt::format(" --tolerance {}", report.suite.tolerance));
    if (report.model == nullptr) {
        const auto test = std::ranges::find(outcome.tests, std::optional(number), &motion::TestResult::failure);
        return fmt::format("{} test{} --suite {} --only={}", shell_word(options.program), program,
                           shell_path(options.suite),
                           shell_word(report.suite.tests[test - outcome.tests.begin()].name));
    }
    return fmt::format("{} test {}{} {}", shell_word(options.program), shell_path(options.model), program,
                       trace_options(inputs, std::nullopt, saved));
}

Answer run(const motion::Model* model, motion::Suite suite, const motion::Coverage* coverage, Context& context) {
    const Options& options = context.options;
    suite.tolerance = options.tolerance.value_or(suite.tolerance);
    const motion::TestOutcome outcome =
        motion::test(model, suite, {options.connection, options.keep_going, options.max_inputs}, context.budget);
    report::MotionTestReport report{
        model != nullptr ? options.model : options.suite, model, suite, coverage, outcome, !options.suite.empty()};
    for (std::size_t number = 0; number < outcome.failures.size(); ++number) {
        report.replays.push_back(replay_of(report, number, options));
    }
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    return options.json ? Answer{report.verdict(), {}, report.json()}
                        : Answer{report.verdict(), report.text(context.console.style())};
}

}  // namespace

Answer test_motion_suite(const testing::Suite& file, Context& context) {
    refuse_test_options(context.options, context.options.suite);
    prepare_test_outputs(context.options);
    return run(nullptr, motion::suite_of(file, context.options.suite, nullptr), nullptr, context);
}

Answer test_motion(Context& context) {
    const Options& options = context.options;
    const motion::Model model = load_motion(context, options.model);
    refuse_test_options(options, options.model);
    const std::shared_ptr<const Source> suite = options.suite.empty() ? nullptr : Source::from_file(options.suite);
    prepare_test_outputs(options);
    if (suite) {
        return run(&model, motion::suite_of(suite_to_run(suite, options), options.suite, &model), nullptr, context);
    }
    if (options.walk) {
        return run(&model, motion::random_suite(model, *options.walk, options.seed, context.budget), nullptr, context);
    }
    if (options.steps || !options.trace.empty()) {
        return run(&model, {{motion::test_of(model, trace_in(options))}}, nullptr, context);
    }
    motion::MadeSuite made =
        motion::make_suite(model, options.motion_cover.value_or(motion::Cover::all), context.budget);
    if (made.stopped) {
        throw Stopped(*made.stopped + ", while writing the tests");
    }
    return run(&model, std::move(made.suite), &made.coverage, context);
}

Answer suite_motion(Context& context) {
    const Options& options = context.options;
    const motion::Model model = load_motion(context, options.model);
    refuse_test_options(options, options.model);
    require_writable_results({options.output});
    motion::MadeSuite made =
        motion::make_suite(model, options.motion_cover.value_or(motion::Cover::all), context.budget);
    if (made.stopped) {
        throw Stopped(*made.stopped);
    }
    made.suite.tolerance = options.tolerance.value_or(made.suite.tolerance);
    const std::string gaps = report::describe_gaps(made.coverage);
    const std::string text = spell(made.suite, "Covers " + report::describe(made.coverage) + ".\n" + gaps);
    if (text.size() > Source::max_file_bytes) {
        throw Stopped("because the suite is over " + format_bytes(Source::max_file_bytes) +
                      "; --cover states or a lower --max-states makes it smaller");
    }
    std::uint64_t inputs = 0;
    for (const motion::TestCase& test : made.suite.tests) {
        inputs += test.exchanges.size();
    }
    Answer answer{made.coverage.is_whole() ? Verdict::pass : Verdict::inconclusive};
    answer.json.count("tests", made.suite.tests.size())
        .count("inputs", inputs)
        .object("coverage", report::to_json(made.coverage));
    if (!made.coverage.is_whole()) {
        answer.json.text("reason", "goals are left open");
    }
    if (options.output.empty()) {
        answer.json.text("suite", text);
        answer.text = text;
        return answer;
    }
    write_file(options.output, text);
    answer.text = fmt::format("{}{}: wrote {} with {}, for {}\n", gaps, context.console.style().verdict(answer.verdict),
                              counted(made.suite.tests.size(), "test"), counted(inputs, "input"),
                              report::describe(made.coverage));
    return answer;
}

}  // namespace lockstep::cli
