#include "report/motion/test_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "motion/testing/shrink.hpp"
#include "report/junit.hpp"
#include "report/motion/layer_report.hpp"
#include "report/tool_output.hpp"

namespace lockstep::report {
namespace {

using motion::Coverage;
using motion::Failure;
using motion::TestOutcome;
using Counts = decltype(Coverage::totals);

constexpr std::size_t most_items = 1000;
constexpr std::size_t most_lines = 60;

Counts covered_by(const Coverage& coverage, const TestOutcome* outcome) {
    Counts counts{};
    for (const Coverage::Mark& mark : coverage.marks) {
        if (outcome == nullptr ||
            (mark.test < outcome->tests.size() && mark.inputs <= outcome->tests[mark.test].passed)) {
            ++counts[static_cast<std::size_t>(mark.sort)];
        }
    }
    return counts;
}

std::uint64_t sum(const Counts& counts) { return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}); }

/// Gives the input to the layer, and returns the target if it is a move.
std::optional<motion::Target> play(const motion::Model& model, motion::Layer& layer, const motion::Input& input) {
    motion::answer_of(model, layer, input);
    const auto* const move = std::get_if<motion::Move>(&input);
    return move != nullptr ? std::optional(move->target) : std::nullopt;
}

/// Readings that start out plain are left out.
std::vector<std::string> lines_of(const motion::Model& model, const Failure& failure, const Style& style) {
    const motion::Labels labels(model);
    motion::Layer layer(model);
    std::vector<std::string> lines;
    std::size_t number = 0;
    std::size_t plain = 0;
    for (const motion::Exchange& exchange : failure.exchanges) {
        const motion::Input input = labels.read(exchange.input);
        const auto* const reading = std::get_if<motion::Reading>(&input);
        const bool is_plain = reading != nullptr && reading->sensor && !layer.readings()[*reading->sensor] &&
                              reading->value == motion::plain_reading(model, *reading->sensor) &&
                              &exchange != &failure.exchanges.back();
        plain += is_plain ? 1 : 0;
        ++number;
        if (!is_plain) {
            lines.push_back(fmt::format("{:5}  {}", number, printable(exchange.input)));
        }
        if (const std::optional<motion::Target> target = play(model, layer, input)) {
            for (const std::string& line : describe_move(model, layer, target)) {
                lines.push_back("         " + style.faint(line));
            }
        }
    }
    if (plain > 0) {
        lines.push_back(fmt::format("  Not shown: {} far away or at the top of the range.", counted(plain, "reading")));
    }
    return lines;
}

}  // namespace

std::string describe(const Coverage& coverage, const TestOutcome* outcome) {
    const Counts covered = covered_by(coverage, outcome);
    std::vector<std::string> parts;
    for (std::size_t sort = 0; sort <= static_cast<std::size_t>(coverage.cover); ++sort) {
        parts.push_back(fmt::format("{} of {} {}", format_count(covered[sort]), format_count(coverage.totals[sort]),
                                    motion::goal_names[sort]));
    }
    return listed(parts, "and") + " in " + counted(coverage.groups, "group");
}

std::string describe_gaps(const Coverage& coverage) {
    constexpr std::array reasons{
        "there are too many, so parts of the group were covered apart; --max-states allows more",
        "Z3 could not decide them", "too narrow to test in floating point",
        "the way there leaves other restrictions active"};
    std::string text;
    for (std::size_t gap = 0; gap < reasons.size(); ++gap) {
        if (!coverage.gaps[gap].empty()) {
            text += fmt::format("Not covered ({}): {}.\n", reasons[gap], listed(coverage.gaps[gap], "and"));
        }
    }
    return text;
}

Json to_json(const Coverage& coverage, const TestOutcome* outcome) {
    const Counts covered = covered_by(coverage, outcome);
    Json json;
    json.text("measure", motion::cover_names[static_cast<std::size_t>(coverage.cover)]);
    json.count("covered", sum(covered)).count("total", sum(coverage.totals)).count("groups", coverage.groups);
    std::vector<Json> parts;
    for (std::size_t sort = 0; sort <= static_cast<std::size_t>(coverage.cover); ++sort) {
        parts.emplace_back().text("measure", motion::goal_names[sort]);
        parts.back().count("covered", covered[sort]).count("total", coverage.totals[sort]);
    }
    json.objects("parts", std::move(parts));
    std::vector<Json> gaps;
    for (std::size_t gap = 0; gap < coverage.gaps.size(); ++gap) {
        const std::span items(coverage.gaps[gap]);
        const bool is_unrun = static_cast<motion::Gap>(gap) == motion::Gap::not_reached;
        if (const std::size_t count = items.size() + (is_unrun ? coverage.marks.size() - sum(covered) : 0); count > 0) {
            gaps.emplace_back()
                .text("reason", motion::gap_names[gap])
                .count("count", count)
                .texts("items", items.first(std::min(items.size(), most_items)));
        }
    }
    json.objects("gaps", std::move(gaps));
    return json;
}

Verdict MotionTestReport::verdict() const {
    return outcome.verdict() == Verdict::pass && coverage != nullptr && !coverage->is_whole() ? Verdict::inconclusive
                                                                                              : outcome.verdict();
}

std::string MotionTestReport::reason() const {
    return outcome.stopped                      ? "stopped " + *outcome.stopped
           : verdict() == Verdict::inconclusive ? "goals are left open"
                                                : "";
}

std::string MotionTestReport::summary() const {
    const std::string sent = counted(outcome.inputs, "input") + " in " + counted(outcome.resets, "run");
    return coverage != nullptr ? "covered " + describe(*coverage, &outcome) + ", with " + sent : "sent " + sent;
}

std::string MotionTestReport::failure_text(std::size_t number, const Style& style) const {
    const Failure& failure = outcome.failures[number];
    std::string text = failure.is_flaky ? "A flaky failure, which did not come again" : "A failure";
    text = style.bold(text + (failure.times > 1 ? ", seen " + counted(failure.times, "time") : "")) + "\n";
    std::vector<std::string> lines = model != nullptr ? lines_of(*model, failure, style) : std::vector<std::string>();
    for (std::size_t step = 0; model == nullptr && step < failure.exchanges.size(); ++step) {
        lines.push_back(fmt::format("{:5}  {}", step + 1, printable(failure.exchanges[step].input)));
    }
    text += lines.size() > most_lines ? "    ...\n" : "";
    for (const std::string& line : std::span(lines).last(std::min(lines.size(), most_lines))) {
        text += line + "\n";
    }
    text += "  " + failure.complaint() + "\n" + titled_output("Its last error output", failure.error_output);
    text += failure.stopped ? "  Shrinking it stopped " + *failure.stopped + ".\n" : "";
    return text + "  Replay: " + replays[number] + "\n\n";
}

std::string MotionTestReport::text(const Style& style) const {
    std::string text;
    for (std::size_t number = 0; number < outcome.failures.size(); ++number) {
        text += failure_text(number, style);
    }
    text += coverage != nullptr && outcome.failures.empty() ? describe_gaps(*coverage) : "";
    if (names_tests) {
        const auto failed =
            std::ranges::count_if(outcome.tests, [](const auto& test) { return test.failure.has_value(); });
        text += fmt::format("Ran {}{}.\n", counted(outcome.tests.size(), "test"),
                            failed == 0 ? "" : "; " + format_count(failed) + " failed");
    }
    return fmt::format("{}{}: {}{}{}\n", text, style.verdict(verdict()), reason(), reason().empty() ? "" : "; ",
                       summary());
}

Json MotionTestReport::failure_json(std::size_t number) const {
    const Failure& failure = outcome.failures[number];
    const auto observation = [](const std::string& label) { return label.empty() ? "delta" : label; };
    std::vector<std::string> trace;
    for (const motion::Exchange& exchange : failure.exchanges) {
        trace.push_back(exchange.input);
        if (!exchange.answer.empty() && &exchange != &failure.exchanges.back()) {
            trace.push_back(exchange.answer);
        }
    }
    if (failure.fault.empty()) {
        trace.push_back(observation(failure.actual));
    }
    Json json;
    json.texts("trace", trace)
        .texts("expected", std::vector{observation(failure.exchanges.empty() ? "" : failure.exchanges.back().answer)});
    failure.fault.empty() ? json.null("fault") : json.text("fault", failure.fault);
    json.text("error_output", failure.error_output).flag("flaky", failure.is_flaky).count("times", failure.times);
    json.text("replay", replays[number]);
    if (model != nullptr) {
        const motion::Labels labels(*model);
        motion::Layer layer(*model);
        std::optional<motion::Target> target;
        for (const motion::Exchange& exchange : failure.exchanges) {
            target = play(*model, layer, labels.read(exchange.input));
        }
        json.merge(target ? move_to_json(*model, layer, *target) : Json());
    }
    return json;
}

Json MotionTestReport::json() const {
    Json json;
    coverage != nullptr ? json.object("coverage", to_json(*coverage, &outcome)) : json.null("coverage");
    json.count("inputs", outcome.inputs).count("resets", outcome.resets);
    std::vector<Json> failures;
    failures.reserve(outcome.failures.size());
    for (std::size_t number = 0; number < outcome.failures.size(); ++number) {
        failures.push_back(failure_json(number));
    }
    failures.empty() ? json.null("trace") : json.merge(failures.front());
    json.objects("failures", std::move(failures));
    if (names_tests) {
        std::vector<Json> results(outcome.tests.size());
        for (std::size_t test = 0; test < results.size(); ++test) {
            results[test].text("name", suite.tests[test].name).text("verdict", name_of(outcome.tests[test].verdict));
        }
        json.objects("results", std::move(results));
    }
    if (!reason().empty()) {
        json.text("reason", reason());
    }
    return json;
}

std::string MotionTestReport::junit(double seconds) const {
    std::vector<TestCase> cases;
    for (std::size_t test = 0; test < outcome.tests.size(); ++test) {
        const std::optional<std::size_t> failure = outcome.tests[test].failure;
        cases.push_back({printable(suite.tests[test].name),
                         {},
                         outcome.tests[test].verdict,
                         failure ? outcome.failures[*failure].complaint() : reason(),
                         failure ? failure_text(*failure, {}) : ""});
    }
    if (!reason().empty() || cases.empty()) {
        cases.push_back({"the rest",
                         {},
                         reason().empty() ? Verdict::pass : Verdict::inconclusive,
                         reason(),
                         coverage != nullptr ? describe_gaps(*coverage) : ""});
    }
    cases.back().output = summary();
    return junit_suite(file, cases, seconds);
}

}  // namespace lockstep::report
