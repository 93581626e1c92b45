#pragma once

#include <string>

#include "report/json.hpp"
#include "report/style.hpp"
#include "testing/tester.hpp"

namespace lockstep::report {

/// What `test` has to tell.
struct TestReport {
    std::string model;
    const lts::System& semantics;
    const testing::TestOutcome& outcome;
    bool aimed_at_coverage = true;

    std::string replay;  // the command that tests a failure's trace alone

    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;
};

}  // namespace lockstep::report
