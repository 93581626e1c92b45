#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/formula_test_command.hpp"
#include "cli/html_option.hpp"
#include "cli/motion/commands.hpp"
#include "cli/replay.hpp"
#include "cli/test_arguments.hpp"
#include "lts/clock.hpp"
#include "lts/graph_file.hpp"
#include "report/test_report.hpp"
#include "testing/tester.hpp"

namespace lockstep::cli {
namespace {

testing::TestPlan plan_of(const Options& options, const std::shared_ptr<const Source>& suite) {
    testing::TestPlan plan{.connection = options.connection,
                           .outputs = options.outputs,
                           .measure = options.measure,
                           .walk = options.walk,
                           .extra_states = options.extra_states,
                           .is_model_from_suite = options.model.empty(),
                           .keeps_going = options.keep_going,
                           .wants_picture = !options.save_graph.empty(),
                           .most_inputs = options.max_inputs,
                           .seed = options.seed};
    if (options.steps || !options.trace.empty()) {
        plan.trace = trace_in(options);
    }
    if (suite) {
        plan.suite = suite_to_run(suite, options);
    } else if (options.model.empty()) {
        throw InputError::in_usage("MODEL is required", "only --suite can do without one");
    }
    return plan;
}

/// Saves the first finding's trace, if the options ask for that.
std::string replay_of(const testing::TestOutcome& outcome, std::size_t number, const Options& options) {
    const testing::Failure& failure = outcome.findings[number].failure;
    const lts::Trace allowed(failure.trace.begin(), failure.trace.end() - (failure.fault.empty() ? 1 : 0));
    const std::string saved = number == 0 ? options.save_trace : "";
    if (!saved.empty()) {
        write_file(saved, lts::spell_trace(allowed));
    }
    const std::string command = shell_word(options.program) + " test";
    if (options.model.empty()) {
        const auto test = std::ranges::find(outcome.tests, std::optional(number), &testing::SuiteResult::finding);
        return fmt::format("{}{} --suite {} --only={}", command, connection_options(options), shell_path(options.suite),
                           shell_word(test->name.text()));
    }
    const testing::Measure measure = outcome.coverage.measure;
    return fmt::format("{} {}{}{}{}{} {}", command, shell_path(options.model), as_options(settings_of(options)),
                       as_options(options.relabelling), connection_options(options),
                       testing::needs_state_space(measure)   ? ""
                       : measure == testing::Measure::inputs ? " --cover inputs"
                                                             : " --cover rules",
                       trace_options(allowed, std::nullopt, saved));
}

/// Without `--sync` the model's time is real time, in which a test can seem to hang.
void warn_of_real_time(const notations::Model& model, Context& context) {
    constexpr std::uint64_t second = 1000;
    const std::optional<lts::Clock> clock = lts::Clock::of(model.system->signature().labels);
    if (clock && clock->tick() >= second && !context.options.connection.sync) {
        context.diagnostics.warning({}, fmt::format("each 'elapse({})' is waited for in real time", clock->tick()),
                                    "give --sync if the program answers #elapse, as generated programs do");
        context.show_warnings();
    }
}

Answer test_program(Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    std::shared_ptr<const Source> suite;
    if (!options.suite.empty()) {
        testing::formulas::SuiteReader reader(options.suite);
        if (reader.has_formulas()) {
            return test_with_formulas(reader, context, page);
        }
        suite = reader.as_source();
    }
    const testing::TestPlan plan = plan_of(options, suite);
    if (plan.suite && plan.suite->tolerance) {
        if (!plan.is_model_from_suite) {
            throw InputError(plan.suite->tolerance, "this suite is for a .motion model", "give that model, or none");
        }
        if (!options.html.empty()) {
            throw InputError(plan.suite->tolerance, "--html is not supported for a suite of a .motion model",
                             "--junit and --json write reports");
        }
        return test_motion_suite(*plan.suite, context);
    }
    refuse_tolerance(options);
    const notations::Model as_written =
        plan.is_model_from_suite ? testing::model_of(*plan.suite, context.budget) : context.load(options.model);
    const notations::Model model = plan.is_model_from_suite ? as_written : context.relabelled(as_written);
    page.show(as_written, context.warnings);
    prepare_test_outputs(options);
    warn_of_real_time(model, context);
    const testing::TestOutcome outcome = testing::test(model, plan, context.budget, context.diagnostics);

    report::TestReport report{plan.is_model_from_suite ? options.suite : options.model, *model.semantics, outcome};
    for (std::size_t number = 0; number < outcome.findings.size(); ++number) {
        report.replays.push_back(replay_of(outcome, number, options));
    }
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    if (outcome.picture) {
        Budget unspent;
        until_stopped([&] { lts::write_graph(*outcome.picture, options.save_graph, unspent); });
    }
    return answer_of_test(outcome.verdict(), report, context, page);
}

}  // namespace

Answer test_command(Context& context) {
    return with_page(context, "test", {context.options.model, context.options.suite}, test_program);
}

}  // namespace lockstep::cli
