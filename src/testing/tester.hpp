#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/verdict.hpp"
#include "lts/replay.hpp"
#include "notations/model.hpp"
#include "testing/complete.hpp"
#include "testing/connection.hpp"
#include "testing/link.hpp"
#include "testing/suite/suite_file.hpp"

namespace lockstep::testing {

struct TestPlan {
    Connection connection;
    Responder responder;
    std::set<std::string> outputs;  // as for ioco
    Measure measure = Measure::transitions;

    /// By default the measure's goals are covered. At most one of these chooses something else.
    std::optional<std::uint64_t> walk;
    std::optional<std::vector<Location>> trace;
    std::optional<std::size_t> extra_states;
    std::optional<Suite> suite;
    bool is_sample = false;

    bool is_model_from_suite = false;
    bool keeps_going = false;
    bool wants_picture = false;  // for transitions
    std::uint64_t most_inputs = UINT64_MAX;
    std::uint64_t seed = 0;
};

struct Finding {
    Failure failure;
    lts::Run run;  // of the model, along the failure as far as it allows that
    bool is_flaky = false;
    std::optional<std::string> stopped;  // why its shrinking was cut short
    std::uint64_t times = 0;             // that the same input got the same wrong answer
};

struct SuiteResult {
    Location name;
    std::optional<std::size_t> finding;
    bool is_whole = false;  // and not left by another allowed answer
};

/// The steps of a `Trail` that have one label.
struct TrailLabel {
    lts::Label label;  // `delta` has no direction
    std::vector<std::pair<Belief, Belief>> moves;
};

struct TestOutcome {
    std::vector<Finding> findings;
    std::optional<std::string> stopped;  // why the test was cut short

    CoverageSummary coverage;
    std::uint64_t inputs = 0;
    std::uint64_t resets = 0;
    std::optional<Guarantee> guarantee;
    std::vector<SuiteResult> tests;  // those that were run
    std::optional<lts::Graph> picture;
    std::map<LabelId, TrailLabel> trail;
    bool is_trail_whole = true;

    Verdict verdict() const {
        return !findings.empty() ? Verdict::fail : stopped ? Verdict::inconclusive : Verdict::pass;
    }
};

/// Tests a program for ioco conformance to the model. Throws `InputError` if it cannot be started.
TestOutcome test(const notations::Model& model, const TestPlan& plan, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::testing
