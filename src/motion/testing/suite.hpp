#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "motion/model.hpp"

namespace lockstep::motion {

/// Each component of a speed may be off by this much times the length of the request.
constexpr double default_tolerance = 1e-6;

struct Exchange {
    std::string input;
    std::string answer;  // empty for silence
};

/// It starts with a reset.
struct TestCase {
    std::string name;
    std::vector<Exchange> exchanges;
};

/// Tests that need no model to run.
struct Suite {
    std::vector<TestCase> tests;
    double tolerance = default_tolerance;
};

/// Random steps, near the model's boundaries and far from them, with about so many inputs. It needs no solver.
Suite random_suite(const Model& model, std::uint64_t inputs, std::uint64_t seed);

}  // namespace lockstep::motion
