#include "testing/suite/formulas/tester.hpp"

#include <algorithm>

namespace lockstep::testing::formulas {
namespace {

bool is_alike(const Result& a, const Result& b) {
    const auto input = [](const Result& result) { return result.events.empty() ? "" : result.events.back().first; };
    return a.verdict == Verdict::fail ? a.fault == b.fault && a.observed == b.observed && input(a) == input(b)
                                      : a.doubt == b.doubt;
}

/// Returns whether it is a new case.
bool add_case(std::vector<Case>& cases, const Result& result) {
    const auto alike = std::ranges::find_if(cases, [&](const Case& known) { return is_alike(known.result, result); });
    if (alike != cases.end()) {
        ++alike->times;
        return false;
    }
    const bool has_room = cases.size() < Outcome::most_failures;
    cases.insert(cases.end(), has_room ? 1 : 0, {result});
    return has_room;
}

/// Tries as the replay command would, each time on a program that has just started.
bool fails_again(const Test& test, const Preamble& preamble, const Plan& plan, Budget& budget) {
    constexpr int most_tries = 3;
    bool has_failed = false;
    for (int tries = 0; tries < most_tries && !has_failed; ++tries) {
        std::optional<Test> once = test;
        Player(plan.connection, preamble, UINT64_MAX, budget)
            .play([&] { return std::exchange(once, std::nullopt); },
                  [&](const Result& result, const Test&) { return has_failed = result.verdict == Verdict::fail; });
    }
    return has_failed;
}

}  // namespace

Outcome run_suite(SuiteReader& suite, const Plan& plan, Budget& budget) {
    Outcome outcome;
    std::vector<Test> failing;
    const auto take = [&](Result result, const Test& test) {
        const Verdict verdict = result.verdict;
        ++(verdict == Verdict::pass ? outcome.passed : verdict == Verdict::fail ? outcome.failed : outcome.unsettled);
        if (verdict == Verdict::inconclusive) {
            add_case(outcome.doubts, result);
        } else if (verdict == Verdict::fail && add_case(outcome.failures, result)) {
            failing.push_back(test);
        }
        const std::uint64_t like_it = verdict == Verdict::pass ? outcome.passed : outcome.failed + outcome.unsettled;
        if (plan.lists_results && like_it <= Outcome::most_results) {
            outcome.results.push_back(std::move(result));
        }
        return plan.keeps_going || verdict != Verdict::fail;
    };
    {
        Player player(plan.connection, suite.preamble(), plan.most_inputs, budget);
        outcome.stopped = until_stopped([&] { player.play([&] { return suite.next(); }, take); });
        outcome.inputs = player.inputs();
        outcome.resets = player.resets();
    }
    until_stopped([&] {
        for (std::size_t i = 0; i < failing.size() && !outcome.stopped; ++i) {
            outcome.failures[i].is_flaky = !fails_again(failing[i], suite.preamble(), plan, budget);
        }
    });
    std::ranges::sort(outcome.results, {}, &Result::line);
    return outcome;
}

}  // namespace lockstep::testing::formulas
