#include "report/test_report.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "report/fields.hpp"
#include "report/junit.hpp"
#include "report/text.hpp"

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
    return fmt::format("covered {} of {}, with {} in {}", format_count(outcome.covered),
                       counted(outcome.total, "transition"), counted(outcome.inputs, "input"),
                       counted(outcome.resets, "run"));
}

std::string gap_line(const TestOutcome::Gap& gap, const char* why) {
    return gap.transitions == 0 ? ""
                                : fmt::format("Not covered: {}, {}: {}.\n", counted(gap.transitions, "transition"), why,
                                              printable(listed(gap.labels, "and")));
}

Json gap_json(const TestOutcome::Gap& gap) {
    Json json;
    json.count("transitions", gap.transitions).texts("labels", gap.labels);
    return json;
}

}  // namespace

std::string TestReport::text(const Style& style) const {
    std::string text;
    if (const auto& failure = outcome.failure) {
        text = style.bold(outcome.is_flaky ? "A flaky failure, which did not come again" : "A failure") + "\n";
        text += describe_steps(outcome.run, 0, semantics, style) + "  " + what_went_wrong(*failure) + "\n";
        if (!trimmed(failure->error_output).empty()) {
            text += "  Its last error output:\n";
            for (const std::string& line :
                 std::vector<std::string>(absl::StrSplit(std::string(trimmed(failure->error_output)), '\n'))) {
                text += "    " + printable(trimmed(line)) + "\n";
            }
        }
        text += outcome.stopped ? "  Shrinking it stopped " + *outcome.stopped + ".\n" : "";
        text += "  Replay: " + replay + "\n\n";
    } else if (aimed_at_coverage && !outcome.stopped) {
        text = gap_line(outcome.never_at_rest, "whose input would cross an output or an internal step") +
               gap_line(outcome.not_reached, "where the program always chose another way");
    }
    const std::string stop = outcome.verdict() == Verdict::inconclusive ? "stopped " + *outcome.stopped + "; " : "";
    return fmt::format("{}{}: {}{}\n", text, style.verdict(outcome.verdict()), stop, coverage(outcome));
}

Json TestReport::json() const {
    Json covered;
    covered.count("covered", outcome.covered).count("total", outcome.total);
    covered.object("never_at_rest", gap_json(outcome.never_at_rest))
        .object("not_reached", gap_json(outcome.not_reached));
    Json json;
    json.object("coverage", std::move(covered))
        .count("inputs", outcome.inputs)
        .count("resets", outcome.resets)
        .null("trace");
    if (const auto& failure = outcome.failure) {
        json.merge(to_json(outcome.run, semantics)).texts("trace", failure->trace).texts("expected", failure->expected);
        failure->fault.empty() ? json.null("fault") : json.text("fault", failure->fault);
        json.text("error_output", failure->error_output).flag("flaky", outcome.is_flaky).text("replay", replay);
    }
    if (outcome.stopped) {
        json.text("reason", "stopped " + *outcome.stopped);
    }
    return json;
}

std::string TestReport::junit(double seconds) const {
    const TestCase only{"conformance",
                        {},
                        outcome.verdict(),
                        outcome.failure ? what_went_wrong(*outcome.failure) : "stopped " + outcome.stopped.value_or(""),
                        text({}),
                        coverage(outcome)};
    return junit_suite(model, {&only, 1}, seconds);
}

}  // namespace lockstep::report
