#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/verdict.hpp"
#include "motion/testing/suite.hpp"
#include "testing/connection.hpp"

namespace lockstep::motion {

struct TestPlan {
    testing::Connection connection;
    bool keeps_going = false;
    std::uint64_t most_inputs = UINT64_MAX;
};

struct Failure {
    std::vector<Exchange> exchanges;  // from a reset, with the answers that are due; the last one went wrong
    std::string actual;               // empty for silence
    std::string fault;                // in its place; completes "the program ..."
    std::string error_output;
    bool is_flaky = false;
    std::optional<std::string> stopped;  // why its shrinking was cut short
    std::uint64_t times = 1;             // that a test came to just this

    /// "Expected ..., but got ...." or "The program ...."
    std::string complaint() const;
};

struct TestResult {
    Verdict verdict = Verdict::inconclusive;
    std::size_t passed = 0;  // inputs that got the right answer
    std::optional<std::size_t> failure;
};

struct TestOutcome {
    std::vector<Failure> failures;
    std::vector<TestResult> tests;       // those that were started
    std::optional<std::string> stopped;  // why the test was cut short
    std::uint64_t inputs = 0;
    std::uint64_t resets = 0;

    Verdict verdict() const {
        return !failures.empty() ? Verdict::fail : stopped ? Verdict::inconclusive : Verdict::pass;
    }
};

/// Runs a suite on a program. With a model, which may be null, failures are shrunk. Throws `InputError` if the program
/// cannot be started.
TestOutcome test(const Model* model, const Suite& suite, const TestPlan& plan, Budget& budget);

}  // namespace lockstep::motion
