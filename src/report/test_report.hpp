#pragma once

#include <string>
#include <vector>

#include "report/json.hpp"
#include "report/style.hpp"
#include "testing/tester.hpp"

namespace lockstep::report {

/// What `test` has to tell.
struct TestReport {
    std::string model;
    const lts::System& semantics;
    const testing::TestOutcome& outcome;
    std::vector<std::string> replays;  // for each finding, the command that tests it alone

    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;

    std::string finding_text(std::size_t number, const Style& style) const;
    Json finding_json(std::size_t number) const;
};

}  // namespace lockstep::report
