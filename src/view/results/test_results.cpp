#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "testing/suite/formulas/reader.hpp"
#include "testing/suite/suite_file.hpp"
#include "view/results/answers.hpp"
#include "view/results/footprint.hpp"

namespace lockstep::view {
namespace {

constexpr std::size_t max_listed_labels = 2000;
constexpr std::size_t max_listed_tests = 2000;

InputError no_test_result(const std::string& message) {
    return InputError::in_usage(message, "give what 'lockstep test --json' printed, or what 'lockstep suite' wrote");
}

std::vector<TestedStep> steps_in_result(const Json& tested) {
    std::vector<TestedStep> steps;
    for (const Json& one : tested.at("labels")) {
        const std::string kind = one.at("kind");
        TestedStep step{.label = one.at("label"),
                        .direction = kind == "input"    ? lts::Direction::input
                                     : kind == "output" ? lts::Direction::output
                                                        : lts::Direction::none};
        const std::vector<std::string> moves = absl::StrSplit(one.at("moves").get<std::string>(), ' ');
        for (const std::string& move : moves) {
            const std::pair<std::string, std::string> ends = absl::StrSplit(move, absl::MaxSplits('>', 1));
            if (!absl::SimpleAtoi(ends.first, &step.from) || !absl::SimpleAtoi(ends.second, &step.to)) {
                throw no_test_result("the tested step " + in_quotes(move) +
                                     " is not two numbers with '>' between them");
            }
            steps.push_back(step);
        }
    }
    return steps;
}

/// Those of a program that always gives the first of the answers. Tests that start alike share their nodes.
std::vector<TestedStep> steps_in_suite(const testing::Suite& suite) {
    std::vector<TestedStep> steps;
    std::map<std::tuple<std::uint64_t, std::string_view, lts::Direction>, std::uint64_t> nodes;
    for (const testing::Suite::Test& test : suite.tests) {
        std::uint64_t at = 0;
        const auto take = [&](std::string_view label, lts::Direction direction) {
            const auto [entry, is_new] = nodes.try_emplace({at, label, direction}, nodes.size() + 1);
            if (is_new) {
                steps.push_back({at, std::string(label), direction, entry->second});
            }
            at = entry->second;
        };
        for (const testing::Suite::Turn& turn : test.turns) {
            if (&turn != &test.turns.front()) {
                take(turn.input.text(), lts::Direction::input);
            }
            for (const Location& output : turn.answers.front()) {
                take(output.text(), lts::Direction::output);
            }
            take("delta", lts::Direction::none);
        }
    }
    return steps;
}

Json coverage_json(std::span<const TestedStep> steps, bool is_whole, Behaviour& behaviour,
                   const lts::Relabelling& relabelling, Budget& budget) {
    const lts::Signature& signature = behaviour.system().signature();
    const Footprint footprint = footprint_of(steps, behaviour, {signature.labels, relabelling}, budget);
    Json rules = Json::array();
    for (const lts::Rule& rule : signature.rules) {
        rules.push_back({{"name", rule.name},
                         {"place", behaviour.origin().place(rule.location)},
                         {"is_taken", footprint.rules.contains(rules.size())}});
    }
    std::vector<std::string> taken;
    std::vector<std::string> others;
    for (lts::LabelId label = 0; label < signature.labels.size(); ++label) {
        if (footprint.labels.contains(label)) {
            taken.push_back(signature.labels[label].text);
        } else if (others.size() < max_listed_labels && signature.labels[label].direction != lts::Direction::internal) {
            others.push_back(signature.labels[label].text);
        }
    }
    return {{"states", footprint.states},
            {"rules", std::move(rules)},
            {"labels", taken},
            {"other_labels", others},
            {"foreign_steps", footprint.foreign_steps},
            {"is_whole", is_whole && footprint.is_whole}};
}

/// A suite of formulas tells of whole answers, and other tests of single outputs.
Json failure_json(const Json& failure, Behaviour& behaviour, const TestLabels& labels) {
    lts::Trace trace = failure.at("trace");
    const std::string fault = failure.at("fault").is_null() ? "" : failure["fault"].get<std::string>();
    const std::size_t wrong =
        std::max<std::size_t>(failure.value("observed", Json::array()).size(), fault.empty() ? 1 : 0);
    const lts::Trace observed(trace.end() - static_cast<std::ptrdiff_t>(std::min(wrong, trace.size())), trace.end());
    trace.resize(trace.size() - observed.size());
    auto expected = failure.value("answers", std::vector<lts::Trace>());
    for (const std::string& label : failure.value("expected", lts::Trace())) {
        expected.push_back({label});
    }
    const lts::Replay replay = run_along(trace, behaviour, labels);
    return {{"name", failure.value("name", "")},
            {"evidence", evidence_json(behaviour, replay.run)},
            {"is_foreign", replay.followed < trace.size()},
            {"expected", expected},
            {"observed", observed},
            {"fault", fault},
            {"error_output", failure.value("error_output", "")},
            {"is_flaky", failure.value("flaky", false)},
            {"times", failure.value("times", 1)},
            {"replay", failure.value("replay", "")}};
}

Json tests_in_suite(const std::string& text, Behaviour& behaviour, Budget& budget) {
    const testing::Suite suite = testing::read_suite(Source::from_text("the suite", text));
    return {{"verdict", nullptr},
            {"summary", counted(suite.tests.size(), "test")},
            {"failures", Json::array()},
            {"unsettled", Json::array()},
            {"untested_labels", Json::array()},
            {"coverage", coverage_json(steps_in_suite(suite), true, behaviour, {}, budget)}};
}

}  // namespace

Json tests_json(Behaviour& behaviour, const Json& printed, const lts::Relabelling& relabelling) {
    const TestLabels labels(behaviour.system().signature().labels, relabelling);
    constexpr std::array verdicts{Verdict::pass, Verdict::fail, Verdict::inconclusive};
    const std::string verdict = printed.at("verdict");
    if (std::ranges::none_of(verdicts, [&](Verdict known) { return name_of(known) == verdict; })) {
        throw no_test_result("this result has the verdict " + in_quotes(verdict));
    }
    const auto count = [](const Json& number) { return number.get<std::uint64_t>(); };
    std::string summary;
    std::set<std::string> untested;
    if (const auto coverage = printed.find("coverage"); coverage != printed.end()) {
        const std::string measure = coverage->at("measure");
        summary = "Covered " + format_count(count(coverage->at("covered"))) + " of " +
                  format_count(count(coverage->at("total"))) + " " + measure +
                  (measure == "transitions" || measure == "states" ? " of the state space" : "");
        for (const Json& gap : measure == "transitions" ? coverage->at("gaps") : Json::array()) {
            untested.merge(gap.at("items").get<std::set<std::string>>());
        }
    } else {
        summary = format_count(count(printed.at("passed"))) + " of " + counted(count(printed.at("tests")), "test") +
                  " passed";
    }
    Json tests = {{"verdict", verdict},
                  {"summary", summary + ", with " + counted(count(printed.at("inputs")), "input") + " in " +
                                  counted(count(printed.at("resets")), "run")},
                  {"reason", printed.value("reason", "")},
                  {"failures", Json::array()},
                  {"unsettled", Json::array()},
                  {"untested_labels", untested},
                  {"coverage", nullptr}};
    for (const Json& failure : printed.at("failures")) {
        tests["failures"].push_back(failure_json(failure, behaviour, labels));
    }
    for (const Json& result : printed.value("results", Json::array())) {
        if (result.at("verdict") != "pass" && tests["unsettled"].size() < max_listed_tests) {
            tests["unsettled"].push_back(
                {{"name", result.at("name").get<std::string>()}, {"has_failed", result["verdict"] == "fail"}});
        }
    }
    return tests;
}

void add_coverage(Json& tests, Behaviour& behaviour, const Json& printed, const lts::Relabelling& relabelling,
                  Budget& budget) {
    if (const auto tested = printed.find("tested"); tested != printed.end()) {
        tests["coverage"] =
            coverage_json(steps_in_result(*tested), tested->at("complete"), behaviour, relabelling, budget);
    }
}

Json answer_tests(const std::shared_ptr<const Origin>& origin, const Json& request, Budget& budget) {
    Behaviour behaviour(origin, semantics_in(request), budget);
    if (request.contains("suite")) {
        const std::string text = request["suite"];
        if (text.find(testing::suite_heading) == std::string::npos) {
            throw text.find(testing::formulas::formula_suite_heading) == std::string::npos
                ? no_test_result("this is neither the result of a test nor a suite")
                : InputError::in_usage("the coverage of a suite of formulas is not supported",
                                       "run it with 'lockstep test --json', and give that result");
        }
        return tests_in_suite(text, behaviour, budget);
    }
    const Json& printed = request.at("result");
    if (!printed.contains("failures")) {
        throw no_test_result("this is not the result of a test that has run");
    }
    try {
        Json tests = tests_json(behaviour, printed, {});
        add_coverage(tests, behaviour, printed, {}, budget);
        return tests;
    } catch (const Json::exception& error) {
        throw no_test_result(std::string("this result is damaged: ") + error.what());
    }
}

}  // namespace lockstep::view
