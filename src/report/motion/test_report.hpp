#pragma once

#include <string>
#include <vector>

#include "motion/testing/maker.hpp"
#include "motion/testing/tester.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

// With an outcome, these count only the goals whose tests got that far.

/// `4 of 4 states and 3 of 3 limits, in 2 groups`
std::string describe(const motion::Coverage& coverage, const motion::TestOutcome* outcome = nullptr);
Json to_json(const motion::Coverage& coverage, const motion::TestOutcome* outcome = nullptr);

/// A line for each reason.
std::string describe_gaps(const motion::Coverage& coverage);

struct MotionTestReport {
    std::string file;
    const motion::Model* model;  // may be null
    const motion::Suite& suite;
    const motion::Coverage* coverage;  // null unless the suite was made to cover the model
    const motion::TestOutcome& outcome;
    bool names_tests = false;
    std::vector<std::string> replays;  // for each failure

    Verdict verdict() const;
    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;

  private:
    std::string reason() const;
    std::string summary() const;
    std::string failure_text(std::size_t number, const Style& style) const;
    Json failure_json(std::size_t number) const;
};

}  // namespace lockstep::report
