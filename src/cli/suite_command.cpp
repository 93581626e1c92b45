#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/intentions_command.hpp"
#include "cli/test_arguments.hpp"
#include "report/coverage_report.hpp"
#include "testing/suite/maker.hpp"

namespace lockstep::cli {

Answer suite_command(Context& context) {
    const Options& options = context.options;
    refuse_tolerance(options);
    if (!options.intentions.empty()) {
        return intentions_command(context);
    }
    const notations::Model model = context.load_relabelled();
    require_writable_results({options.output});
    const testing::WrittenSuite suite = testing::make_suite(
        model, {options.outputs, options.measure, options.extra_states}, context.budget, context.diagnostics);

    Answer answer;
    answer.json.count("tests", suite.tests).count("inputs", suite.inputs);
    answer.json.object("coverage", report::to_json(suite.coverage));
    if (suite.guarantee) {
        answer.json.object("guarantee", report::to_json(*suite.guarantee));
    }
    if (options.output.empty()) {
        answer.json.text("suite", suite.text);
        answer.text = suite.text;
        return answer;
    }
    write_file(options.output, suite.text);
    answer.text = fmt::format("{}{}{}: wrote {} with {}, for {}\n", report::describe_gaps(suite.coverage),
                              suite.guarantee ? report::describe(*suite.guarantee) : "",
                              context.console.style().verdict(Verdict::pass), counted(suite.tests, "test"),
                              counted(suite.inputs, "input"), report::describe(suite.coverage));
    return answer;
}

}  // namespace lockstep::cli
