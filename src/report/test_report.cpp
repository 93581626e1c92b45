#include "report/test_report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/coverage_report.hpp"
#include "report/fields.hpp"
#include "report/junit.hpp"
#include "report/replay_line.hpp"
#include "report/text.hpp"
#include "report/tool_output.hpp"

namespace lockstep::report {
namespace {

using testing::TestOutcome;

std::string observation(const std::string& label) {
    return label == "delta" ? "silence" : printable(first_characters(label, 200));
}

std::string what_went_wrong(const testing::Failure& failure) {
    std::vector<std::string> expected(failure.expected.size());
    std::ranges::transform(failure.expected, expected.begin(), observation);
    return fmt::format(
        "Expected {}, but {}.", expected.empty() ? "only internal steps" : listed(expected, "or"),
        failure.fault.empty() ? "got " + observation(failure.trace.back()) : "the program " + failure.fault);
}

std::string coverage(const TestOutcome& outcome) {
    return fmt::format("covered {}, with {} in {}", describe(outcome.coverage), counted(outcome.inputs, "input"),
                       counted(outcome.resets, "run"));
}

bool is_left_early(const testing::SuiteResult& test) { return !test.finding && !test.is_whole; }

std::string suite_line(const TestOutcome& outcome) {
    const auto failed = std::ranges::count_if(outcome.tests, [](const auto& test) { return test.finding.has_value(); });
    const auto left = std::ranges::count_if(outcome.tests, is_left_early);
    return fmt::format("Ran {}{}{}.\n", counted(outcome.tests.size(), "test"),
                       failed == 0 ? "" : fmt::format("; {} failed", format_count(failed)),
                       left == 0 ? "" : fmt::format("; {} ended early at another allowed answer", format_count(left)));
}

Json trail_json(const TestOutcome& outcome) {
    std::vector<Json> labels;
    for (const auto& [id, steps] : outcome.trail) {
        std::string moves;
        for (const auto& [from, to] : steps.moves) {
            moves += fmt::format("{}{}>{}", moves.empty() ? "" : " ", from, to);
        }
        const char* const kind = id == testing::delta                             ? "silence"
                                 : steps.label.direction == lts::Direction::input ? "input"
                                                                                  : "output";
        labels.emplace_back().text("label", steps.label.text).text("kind", kind).text("moves", moves);
    }
    Json json;
    json.flag("complete", outcome.is_trail_whole).objects("labels", std::move(labels));
    return json;
}

}  // namespace

std::string TestReport::finding_text(std::size_t number, const Style& style) const {
    const testing::Finding& finding = outcome.findings[number];
    std::string title = finding.is_flaky ? "A flaky failure, which did not come again" : "A failure";
    title += finding.times > 1 ? ", seen " + counted(finding.times, "time") : "";
    std::string text = style.bold(title) + "\n" + describe_steps(finding.run, 0, semantics, style) + "  " +
                       what_went_wrong(finding.failure) + "\n";
    text += titled_output("Its last error output", finding.failure.error_output);
    text += finding.stopped ? "  Shrinking it stopped " + *finding.stopped + ".\n" : "";
    return text + replay_line(replays[number]) + "\n";
}

std::string TestReport::text(const Style& style) const {
    std::string text;
    for (std::size_t number = 0; number < outcome.findings.size(); ++number) {
        text += finding_text(number, style);
    }
    text += outcome.findings.empty() ? describe_gaps(outcome.coverage) : "";
    text += outcome.guarantee ? describe(*outcome.guarantee) : "";
    text += outcome.tests.empty() ? "" : suite_line(outcome);
    const std::string stop = outcome.stopped ? "stopped " + *outcome.stopped + "; " : "";
    return fmt::format("{}{}: {}{}\n", text, style.verdict(outcome.verdict()), stop, coverage(outcome));
}

Json TestReport::finding_json(std::size_t number) const {
    const testing::Finding& finding = outcome.findings[number];
    const testing::Failure& failure = finding.failure;
    Json json = to_json(finding.run, semantics);
    json.texts("trace", failure.trace).texts("expected", failure.expected);
    failure.fault.empty() ? json.null("fault") : json.text("fault", failure.fault);
    json.text("error_output", failure.error_output).flag("flaky", finding.is_flaky).count("times", finding.times);
    json.text("replay", replays[number]);
    return json;
}

Json TestReport::json() const {
    Json json;
    json.object("coverage", to_json(outcome.coverage)).count("inputs", outcome.inputs).count("resets", outcome.resets);
    std::vector<Json> failures;
    failures.reserve(outcome.findings.size());
    for (std::size_t number = 0; number < outcome.findings.size(); ++number) {
        failures.push_back(finding_json(number));
    }
    failures.empty() ? json.null("trace") : json.merge(failures.front());
    json.objects("failures", std::move(failures));
    if (outcome.guarantee) {
        json.object("guarantee", to_json(*outcome.guarantee));
    }
    std::vector<Json> results;
    for (const testing::SuiteResult& test : outcome.tests) {
        results.emplace_back()
            .text("name", test.name.text())
            .text("verdict", name_of(test.finding ? Verdict::fail : Verdict::pass))
            .flag("ended_early", is_left_early(test));
    }
    if (!results.empty()) {
        json.objects("results", std::move(results));
    }
    if (outcome.stopped) {
        json.text("reason", "stopped " + *outcome.stopped);
    }
    json.object("tested", trail_json(outcome));
    return json;
}

std::string TestReport::junit(double seconds) const {
    const auto failed = [&](std::string name, const Location& place, std::size_t number) {
        return TestCase{std::move(name), place, Verdict::fail, what_went_wrong(outcome.findings[number].failure),
                        finding_text(number, {})};
    };
    std::vector<TestCase> cases;
    for (const testing::SuiteResult& test : outcome.tests) {
        const std::string name = printable(test.name.text());
        cases.push_back(test.finding ? failed(name, test.name, *test.finding) : TestCase{name, test.name});
        cases.back().output = is_left_early(test) ? "ended early at another allowed answer" : "";
    }
    for (std::size_t number = 0; outcome.tests.empty() && number < outcome.findings.size(); ++number) {
        cases.push_back(failed(number == 0 ? "conformance" : fmt::format("conformance {}", number + 1), {}, number));
    }
    if (cases.empty() || outcome.stopped) {
        cases.push_back({cases.empty() ? "conformance" : "the rest",
                         {},
                         outcome.stopped ? Verdict::inconclusive : Verdict::pass,
                         "stopped " + outcome.stopped.value_or("")});
    }
    cases.back().output += (cases.back().output.empty() ? "" : "\n") + coverage(outcome);
    return junit_suite(model, cases, seconds);
}

}  // namespace lockstep::report
