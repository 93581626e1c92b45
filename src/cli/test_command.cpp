#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/evidence_files.hpp"
#include "cli/html_option.hpp"
#include "cli/motion/testing.hpp"
#include "cli/subject_loading.hpp"
#include "lts/graph_file.hpp"
#include "notations/file_types.hpp"
#include "report/formula_suite_report.hpp"
#include "report/test_report.hpp"
#include "testing/suite/formulas/tester.hpp"
#include "testing/tester.hpp"

namespace lockstep::cli {
namespace {

InputError no_test(const Options& options, const char* hint) {
    return InputError::in_file(options.suite,
                               "there is no test" + (options.only ? " named " + in_quotes(*options.only) : ""), hint);
}

}  // namespace

void refuse_tolerance(const Options& options) {
    if (options.tolerance) {
        throw InputError::in_usage("--tolerance is only for .motion files and their suites", "leave it out");
    }
}

std::string connection_options(const Options& options) {
    const testing::Connection& given = options.connection;
    const testing::Connection usual;
    std::string text = given.command.empty() ? "" : " --sut " + shell_word(given.command);
    text += given.address.empty() ? "" : " --connect " + shell_word(given.address);
    text += given.sync ? " --sync" : "";
    for (const auto& [name, time] :
         {std::pair{"startup", &testing::Connection::startup}, std::pair{"answer", &testing::Connection::answer},
          std::pair{"silence", &testing::Connection::silence}}) {
        text += given.*time == usual.*time ? "" : fmt::format(" --{}-timeout {:g}", name, (given.*time).count());
    }
    for (const std::string& name : options.outputs) {
        text += " --outputs " + shell_word(name);
    }
    return text;
}

std::vector<Location> trace_in(const Options& options) {
    return lts::labels_in(options.steps ? Source::from_text("--steps", lts::spell_trace(*options.steps))
                                        : Source::from_file(options.trace));
}

testing::Suite suite_to_run(const std::shared_ptr<const Source>& file, const Options& options) {
    testing::Suite suite = testing::read_suite(file);
    if (options.only) {
        std::erase_if(suite.tests,
                      [&](const testing::Suite::Test& test) { return test.name().text() != options.only; });
    }
    if (suite.tests.empty()) {
        throw no_test(options, "a test starts with the line 'test NAME'");
    }
    return suite;
}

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

void prepare_outputs(const Options& options) {
    const std::array inputs{options.model, options.suite};
    for (const std::string& path : {options.save_trace, options.junit, options.save_graph}) {
        if (!path.empty()) {
            require_writable(path, inputs);
        }
    }
    if (!options.save_graph.empty()) {
        lts::require_graph_path(options.save_graph);
        if (options.measure != testing::Measure::transitions) {
            throw InputError::in_usage("--save-graph shows the coverage of transitions", "leave out --cover");
        }
    }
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

template <class Report>
Answer answer_of_test(Verdict verdict, const Report& report, Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    if (!options.html.empty()) {
        page.write_test(verdict, report.json(), options.model.empty() ? lts::Relabelling() : options.relabelling,
                        options.limits);
    }
    return options.json ? Answer{verdict, {}, report.json()} : Answer{verdict, report.text(context.console.style())};
}

/// What a page shows in place of a model: a path from the start for each failed test.
notations::Model paths_of_failures(const testing::formulas::Outcome& outcome) {
    lts::Alphabet labels;
    std::vector<std::vector<lts::Edge>> edges(1);
    for (const testing::formulas::Case& failure : outcome.failures) {
        lts::StateId at = 0;
        const auto take = [&](const std::string& label, lts::Direction direction) {
            const auto next = static_cast<lts::StateId>(edges.size());
            edges[std::exchange(at, next)].push_back({labels.add({label, direction}), next});
            edges.emplace_back();
        };
        for (const auto& [input, answer] : failure.result.events) {
            take(input, lts::Direction::input);
            for (const std::string& output : answer) {
                take(output, lts::Direction::output);
            }
        }
    }
    lts::Graph graph(std::move(labels), edges.size());
    for (const std::vector<lts::Edge>& out : edges) {
        std::ranges::copy(out, graph.expand_next(out.size()).begin());
    }
    return notations::as_model(std::move(graph));
}

Answer test_with_formulas(testing::formulas::SuiteReader& suite, Context& context, view::ResultPage& page) {
    namespace formulas = testing::formulas;
    const Options& options = context.options;
    if (!options.save_graph.empty() || options.measure != testing::Measure::transitions) {
        throw InputError::in_usage("--cover and --save-graph are not supported for a suite of formulas",
                                   "its intentions say what is tested");
    }
    refuse_tolerance(options);
    const std::unique_ptr<lts::Subject> subject = options.model.empty() ? nullptr : load_subject(context);
    std::optional<formulas::Oracle> oracle;
    std::string command = shell_word(options.program) + " test";
    if (subject) {
        suite.hold_to(oracle.emplace(*subject));
        command += " " + shell_path(options.model) + as_options(settings_of(options)) + as_options(options.relabelling);
    }
    if (options.only) {
        suite.keep_only(*options.only);
    }
    prepare_outputs(options);
    if (subject && !options.html.empty()) {
        Diagnostics shown_before;
        page.show(notations::load_model(options.model, context.budget, shown_before, settings_of(options)),
                  context.warnings);
    }
    const formulas::Outcome outcome =
        formulas::run_suite(suite,
                            {options.connection, options.keep_going,
                             options.json || !options.junit.empty() || !options.html.empty(), options.max_inputs},
                            context.budget);
    if (outcome.tests() == 0 && !outcome.stopped) {
        throw no_test(options, "a test is named after 'test', and a bare formula by the number of its line");
    }
    command += connection_options(options) + " --suite " + shell_path(options.suite) + " --only=";
    const report::FormulaSuiteReport report{options.suite, outcome,
                                            [&](const std::string& name) { return command + shell_word(name); }};
    if (!options.save_trace.empty() && !outcome.failures.empty()) {
        write_file(options.save_trace, lts::spell_trace(report::trace_of(outcome.failures.front().result)));
    }
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    if (!subject && !options.html.empty()) {
        page.show(paths_of_failures(outcome), context.warnings);
    }
    return answer_of_test(outcome.verdict(), report, context, page);
}

Answer test_program(Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    if (options.model.empty() && options.semantics.size() + options.constants.size() + options.ranges.size() > 0) {
        throw InputError::in_usage("--semantics, --set and --range need a MODEL",
                                   "give them when the suite is written");
    }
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
    prepare_outputs(options);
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
