#pragma once

#include <span>
#include <string>

#include "base/source.hpp"
#include "base/verdict.hpp"

namespace lockstep::report {

struct TestCase {
    std::string name;
    Location location;
    Verdict verdict = Verdict::pass;
    std::string message;  // these two only count if it did not pass
    std::string details;
    std::string output;
};

/// A test suite in JUnit's XML, in which an inconclusive case is an error.
std::string junit_suite(const std::string& name, std::span<const TestCase> cases, double seconds);

/// A suite of one case, from a report without colour whose last line has the verdict.
std::string junit_verdict(const std::string& name, const std::string& question, Verdict verdict,
                          const std::string& report, double seconds);

}  // namespace lockstep::report
