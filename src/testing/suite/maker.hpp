#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "testing/complete.hpp"
#include "testing/coverage.hpp"

namespace lockstep::testing {

struct SuitePlan {
    std::set<std::string> outputs;  // as for ioco
    Measure measure = Measure::transitions;
    std::optional<std::size_t> extra_states;  // for a complete suite
};

struct WrittenSuite {
    std::string text;
    std::uint64_t tests = 0;
    std::uint64_t inputs = 0;
    CoverageSummary coverage;
    std::optional<Guarantee> guarantee;
};

/// Throws `InputError` for a model that no suite can test, and `Stopped` at a limit.
WrittenSuite make_suite(const notations::Model& model, const SuitePlan& plan, Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::testing
