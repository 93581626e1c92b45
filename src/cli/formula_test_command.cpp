#include "cli/formula_test_command.hpp"

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/html_option.hpp"
#include "cli/replay.hpp"
#include "cli/subject_loading.hpp"
#include "cli/test_arguments.hpp"
#include "notations/file_types.hpp"
#include "report/formula_suite_report.hpp"
#include "testing/suite/formulas/tester.hpp"
#include "view/results/failure_paths.hpp"

namespace lockstep::cli {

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
    prepare_test_outputs(options);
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
        page.show(view::paths_of_failures(outcome), context.warnings);
    }
    return answer_of_test(outcome.verdict(), report, context, page);
}

}  // namespace lockstep::cli
