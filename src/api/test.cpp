#include <csignal>

#include "api/call.hpp"
#include "base/strays.hpp"
#include "base/text.hpp"
#include "report/test_report.hpp"
#include "testing/tester.hpp"

namespace lockstep::api {
namespace {

TestResult test_by(testing::TestPlan plan, const Model& model, const TestOptions& options) {
    plan.outputs = options.outputs;
    plan.walk = options.walk;
    plan.seed = options.seed;
    TestResult result;
    call(result, options.limits, {&model}, [&](Budget& budget, Diagnostics& diagnostics) {
        if (options.walk == 0U) {
            throw InputError::in_usage("a walk needs at least one input");
        }
        const notations::Model& own = model.parts().model;
        const testing::TestOutcome outcome = testing::test(own, plan, budget, diagnostics);
        if (!outcome.findings.empty()) {
            result.trace = outcome.findings.front().failure.trace;
        }
        const std::vector<std::string> no_replays(outcome.findings.size());
        result.text = report::TestReport{model.parts().name(), *own.semantics, outcome, no_replays}.text({});
        result.verdict = outcome.verdict();
    });
    return result;
}

Implementation::Outputs outputs_for(const std::string& line, Implementation& implementation) {
    try {
        if (line.starts_with("#elapse ")) {
            return implementation.elapse(std::chrono::milliseconds(std::stoll(line.substr(line.find(' ')))));
        }
        return line == "#reset" ? implementation.reset() : implementation.input(line);
    } catch (const std::exception& thrown) {
        throw testing::ProgramFault("threw " + in_quotes(thrown.what()));
    }
}

/// The program's side of the adapter protocol. An empty line starts it.
std::vector<std::string> answer_of(Implementation& implementation, const std::string& line) {
    if (line == "#sync") {
        return {line};
    }
    std::vector<std::string> lines = outputs_for(line.empty() ? "#reset" : line, implementation);
    for (const std::string& output : lines) {
        if (trimmed(output).empty() || trimmed(output).starts_with('#') || output.find('\n') != std::string::npos) {
            throw testing::ProgramFault("returned " + in_quotes(output) + ", which is no label");
        }
    }
    if (line.starts_with('#')) {
        lines.insert(line == "#reset" ? lines.begin() : lines.end(), line);
    }
    return lines;
}

}  // namespace

TestResult test(const Model& model, Implementation& implementation, const TestOptions& options) {
    return test_by({.connection = {.sync = true},
                    .responder = [&](const std::string& line) { return answer_of(implementation, line); }},
                   model, options);
}

TestResult test(const Model& model, const Command& command, const TestOptions& options) {
    leave_strays();
    struct sigaction action{};
    if (sigaction(SIGPIPE, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
        std::signal(SIGPIPE, SIG_IGN);
    }
    return test_by({.connection = {.command = command.line, .sync = command.sync}}, model, options);
}

}  // namespace lockstep::api
