#pragma once

#include <functional>
#include <string>

#include "lts/trace.hpp"
#include "report/json.hpp"
#include "report/style.hpp"
#include "testing/suite/formulas/tester.hpp"

namespace lockstep::report {

/// The labels of a result's run, without the answer to its last input.
lts::Trace trace_of(const testing::formulas::Result& result);

/// What came of running a suite of formulas.
struct FormulaSuiteReport {
    std::string suite;
    const testing::formulas::Outcome& outcome;
    std::function<std::string(const std::string& name)> replay;

    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;

  private:
    std::string case_text(const testing::formulas::Case& shown, const Style& style) const;
    Json case_json(const testing::formulas::Case& shown) const;
};

}  // namespace lockstep::report
