#include "report/formula_suite_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/junit.hpp"
#include "report/tool_output.hpp"

namespace lockstep::report {
namespace {

namespace formulas = testing::formulas;
using formulas::Case;
using formulas::Outcome;
using formulas::Result;

std::string shortened_text(std::string_view text) {
    constexpr std::size_t longest = 400;
    const std::string_view start = first_characters(text, longest);
    return printable(start) + (start.size() < text.size() ? " ..." : "");
}

std::string what_happened(const Result& result) {
    if (result.verdict == Verdict::inconclusive) {
        return "Not settled: " + result.doubt + ".";
    }
    std::vector<std::string> expected(result.expected.size());
    std::ranges::transform(result.expected, expected.begin(), [](const auto& one) { return formulas::describe(one); });
    const std::string observed = formulas::describe(result.observed);
    const char* const when = result.events.empty() ? " at the start" : "";
    if (!result.fault.empty()) {
        return fmt::format("Expected {}{}, but the program {}{}.",
                           expected.empty() ? "it to go on" : listed(expected, "or"), when,
                           result.observed.empty() ? "" : "gave " + observed + " and ", result.fault);
    }
    return !expected.empty()       ? fmt::format("Expected {}{}, but got {}.", listed(expected, "or"), when, observed)
           : result.events.empty() ? "No program satisfies this formula."
                                   : fmt::format("Got {}, which the formula rules out.", observed);
}

/// The run up to the last input, with what the program answered to that.
std::string prefix_of(const Result& result) {
    std::vector<std::string> events;
    events.reserve(result.events.size());
    for (const auto& [input, answer] : result.events) {
        events.push_back(
            formulas::spell_event(input, &input == &result.events.back().first ? result.observed : answer));
    }
    return fmt::format("{}", fmt::join(events, " "));
}

std::string summary(const Outcome& outcome) {
    return fmt::format("{} of {} passed{}{}, with {} in {}", format_count(outcome.passed),
                       counted(outcome.tests(), "test"),
                       outcome.failed == 0 ? "" : fmt::format(", {} failed", format_count(outcome.failed)),
                       outcome.unsettled == 0 ? "" : fmt::format(", {} not settled", format_count(outcome.unsettled)),
                       counted(outcome.inputs, "input"), counted(outcome.resets, "run"));
}

}  // namespace

lts::Trace trace_of(const Result& result) {
    lts::Trace trace;
    for (const auto& [input, answer] : result.events) {
        trace.push_back(input);
        trace.insert(trace.end(), answer.begin(),
                     &input == &result.events.back().first ? answer.begin() : answer.end());
    }
    return trace;
}

std::string FormulaSuiteReport::case_text(const Case& shown, const Style& style) const {
    const Result& result = shown.result;
    const bool has_failed = result.verdict == Verdict::fail;
    std::string title =
        fmt::format("Test {} {}", shortened_text(result.name), has_failed ? "failed" : "is inconclusive");
    title += shown.is_flaky ? ", but not when it was run again" : "";
    title += shown.times > 1 ? fmt::format(" (and {} more like it)", format_count(shown.times - 1)) : "";
    std::string text = fmt::format("{}\n  {}\n", style.bold(title), shortened_text(result.formula));
    for (std::size_t step = 0; const std::string& label : trace_of(result)) {
        text += fmt::format("{:5}  {}\n", ++step, shortened_text(label));
    }
    text += "  " + what_happened(result) + "\n";
    if (!result.knows_model && result.fault.empty()) {
        text += "  Bare formulas do not say what else the model allows. Give MODEL too, or write the suite with -o.\n";
    }
    return text + titled_output("Its last error output", result.error_output) + "  Replay: " + replay(result.name) +
           "\n\n";
}

std::string FormulaSuiteReport::text(const Style& style) const {
    std::string text;
    std::uint64_t shown_failures = 0;
    for (const Case& shown : outcome.failures.empty() ? outcome.doubts : outcome.failures) {
        text += case_text(shown, style);
        shown_failures += shown.times;
    }
    if (outcome.failed > shown_failures) {
        text += fmt::format("{} more failed in other ways.\n", format_count(outcome.failed - shown_failures));
    }
    const std::string stop = outcome.stopped ? "stopped " + *outcome.stopped + "; " : "";
    return fmt::format("{}{}: {}{}\n", text, style.verdict(outcome.verdict()), stop, summary(outcome));
}

Json FormulaSuiteReport::case_json(const Case& shown) const {
    const Result& result = shown.result;
    lts::Trace trace = trace_of(result);
    trace.insert(trace.end(), result.observed.begin(), result.observed.end());
    trace.insert(trace.end(), result.observed.empty() && result.fault.empty() ? 1 : 0, "delta");
    Json json;
    json.text("name", result.name).text("formula", result.formula).text("prefix", prefix_of(result));
    json.texts("trace", trace).lists("answers", result.expected).texts("observed", result.observed);
    result.fault.empty() ? json.null("fault") : json.text("fault", result.fault);
    json.text("error_output", result.error_output).flag("flaky", shown.is_flaky).count("times", shown.times);
    json.text("replay", replay(result.name));
    return json;
}

Json FormulaSuiteReport::json() const {
    Json json;
    json.count("tests", outcome.tests()).count("passed", outcome.passed).count("failed", outcome.failed);
    json.count("inconclusive", outcome.unsettled).count("inputs", outcome.inputs).count("resets", outcome.resets);
    std::vector<Json> failures;
    std::ranges::transform(outcome.failures, std::back_inserter(failures),
                           [&](const Case& one) { return case_json(one); });
    failures.empty() ? json.null("trace") : json.merge(failures.front());
    json.objects("failures", std::move(failures));
    std::vector<Json> results;
    for (const Result& result : outcome.results) {
        results.emplace_back().text("name", result.name).text("verdict", name_of(result.verdict));
        if (result.verdict != Verdict::pass) {
            results.back().text("reason", what_happened(result));
        }
    }
    json.objects("results", std::move(results));
    if (outcome.stopped || outcome.verdict() == Verdict::inconclusive) {
        json.text("reason", outcome.stopped ? "stopped " + *outcome.stopped : outcome.doubts.front().result.doubt);
    }
    return json;
}

std::string FormulaSuiteReport::junit(double seconds) const {
    std::vector<TestCase> cases;
    std::uint64_t failed = 0;
    std::uint64_t unsettled = 0;
    for (const Result& result : outcome.results) {
        TestCase& added = cases.emplace_back(
            TestCase{printable(result.name), all_of(Source::from_text(suite, "", result.line)), result.verdict});
        if (result.verdict != Verdict::pass) {
            ++(result.verdict == Verdict::fail ? failed : unsettled);
            added.message = what_happened(result);
            added.details = case_text({result}, {});
        }
    }
    if (outcome.stopped || cases.size() < outcome.tests()) {
        cases.push_back({"the rest",
                         {},
                         failed < outcome.failed                            ? Verdict::fail
                         : outcome.stopped || unsettled < outcome.unsettled ? Verdict::inconclusive
                                                                            : Verdict::pass,
                         outcome.stopped ? "stopped " + *outcome.stopped : "too many tests to list"});
    }
    cases.back().output = summary(outcome);
    return junit_suite(suite, cases, seconds);
}

}  // namespace lockstep::report
