#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "testing/suite/formulas/player.hpp"
#include "testing/suite/formulas/reader.hpp"

namespace lockstep::testing::formulas {

struct Plan {
    Connection connection;
    bool keeps_going = false;
    bool lists_results = false;
    std::uint64_t most_inputs = UINT64_MAX;
};

/// The first of the tests in which one input got the same wrong answer, or that are in doubt for one reason.
struct Case {
    Result result;
    std::uint64_t times = 1;
    bool is_flaky = false;
};

struct Outcome {
    static constexpr std::size_t most_failures = 20;
    static constexpr std::size_t most_results = 100'000;

    std::uint64_t passed = 0;
    std::uint64_t failed = 0;
    std::uint64_t unsettled = 0;
    std::vector<Case> failures;
    std::vector<Case> doubts;

    /// If the plan asks for them, in the order of the file: up to `most_results` that passed, and as many others.
    std::vector<Result> results;

    std::optional<std::string> stopped;  // why the run was cut short
    std::uint64_t inputs = 0;
    std::uint64_t resets = 0;

    std::uint64_t tests() const { return passed + failed + unsettled; }

    Verdict verdict() const {
        return failed > 0 ? Verdict::fail : stopped || unsettled > 0 ? Verdict::inconclusive : Verdict::pass;
    }
};

/// Runs the suite's tests as they are read. Throws `InputError` for a mistake in it, or if the program cannot start.
Outcome run_suite(SuiteReader& suite, const Plan& plan, Budget& budget);

}  // namespace lockstep::testing::formulas
