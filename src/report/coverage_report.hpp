#pragma once

#include <string>

#include "report/json.hpp"
#include "testing/complete.hpp"
#include "testing/coverage.hpp"

namespace lockstep::report {

/// "5 of 6 transitions"
std::string describe(const testing::CoverageSummary& coverage);

/// A line for each reason why something was not covered.
std::string describe_gaps(const testing::CoverageSummary& coverage);

/// One paragraph.
std::string describe(const testing::Guarantee& guarantee);

Json to_json(const testing::CoverageSummary& coverage);
Json to_json(const testing::Guarantee& guarantee);

}  // namespace lockstep::report
