#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "testing/suite/suite_file.hpp"

namespace lockstep::cli {

// What `test` shares between `.motion` models and the others.

/// How `Options::measure` holds each `motion::Cover`. A limit is the rule of such a model, and the default is all.
inline constexpr std::array<testing::Measure, 3> motion_measures{testing::Measure::states, testing::Measure::rules,
                                                                 testing::Measure::transitions};

/// Throws `InputError` if `--tolerance` is given.
void refuse_tolerance(const Options& options);

/// The options by which a replay reaches the same program in the same way.
std::string connection_options(const Options& options);

/// The labels of `--trace` or `--steps`.
std::vector<Location> trace_in(const Options& options);

/// With just the test of `--only`. Throws `InputError` if that leaves none.
testing::Suite suite_to_run(const std::shared_ptr<const Source>& file, const Options& options);

/// Runs a suite that has a tolerance, without its model.
Answer test_motion_suite(const testing::Suite& file, Context& context);

}  // namespace lockstep::cli
