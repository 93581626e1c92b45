#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/verdict.hpp"
#include "lts/replay.hpp"
#include "notations/model.hpp"
#include "testing/connection.hpp"
#include "testing/dialogue.hpp"

namespace lockstep::testing {

struct TestPlan {
    Connection connection;
    std::set<std::string> outputs;  // as for ioco

    /// By default every transition is covered. These choose a random walk, or the inputs of one trace.
    std::optional<std::uint64_t> walk;
    std::optional<std::vector<Location>> trace;

    std::uint64_t most_inputs = UINT64_MAX;
    std::uint64_t seed = 0;
};

struct TestOutcome {
    /// Labels of transitions that were not covered, each once.
    struct Gap {
        std::uint64_t transitions = 0;
        std::vector<std::string> labels;
    };

    std::optional<Failure> failure;
    lts::Run run;  // of the model, along the failure as far as it allows that
    bool is_flaky = false;
    std::optional<std::string> stopped;  // why the test, or the shrinking of its failure, was cut short

    std::uint64_t covered = 0;
    std::uint64_t total = 0;
    Gap never_at_rest;  // inputs out of states that have an output or an internal step
    Gap not_reached;
    std::uint64_t inputs = 0;
    std::uint64_t resets = 0;

    Verdict verdict() const { return failure ? Verdict::fail : stopped ? Verdict::inconclusive : Verdict::pass; }
};

/// Tests a program for ioco conformance to the model. Throws `InputError` if it cannot be started.
TestOutcome test(const notations::Model& model, const TestPlan& plan, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::testing
