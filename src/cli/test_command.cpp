#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/evidence_files.hpp"
#include "report/test_report.hpp"
#include "testing/tester.hpp"

namespace lockstep::cli {
namespace {

/// The options by which a replay reaches the same program in the same way.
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

}  // namespace

Answer test_command(Context& context) {
    const Options& options = context.options;
    const notations::Model model = context.load(options.model);
    for (const std::string& path : {options.save_trace, options.junit}) {
        if (!path.empty()) {
            require_writable(path, {&options.model, 1});
        }
    }
    testing::TestPlan plan{options.connection, options.outputs,    options.walk,
                           std::nullopt,       options.max_inputs, options.seed};
    if (options.steps || !options.trace.empty()) {
        plan.trace = lts::labels_in(options.steps ? Source::from_text("--steps", lts::spell_trace(*options.steps))
                                                  : Source::from_file(options.trace));
    }
    const testing::TestOutcome outcome = testing::test(model, plan, context.budget, context.diagnostics);

    report::TestReport report{options.model, *model.semantics, outcome, !plan.walk && !plan.trace};
    if (const auto& failure = outcome.failure) {
        const lts::Trace allowed(failure->trace.begin(), failure->trace.end() - (failure->fault.empty() ? 1 : 0));
        if (!options.save_trace.empty()) {
            write_file(options.save_trace, lts::spell_trace(allowed));
        }
        report.replay =
            fmt::format("{} test {}{} {}", shell_word(options.program), shell_path(options.model),
                        connection_options(options), trace_options(allowed, std::nullopt, options.save_trace));
    }
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    return options.json ? Answer{outcome.verdict(), {}, report.json()}
                        : Answer{outcome.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
