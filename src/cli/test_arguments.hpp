#pragma once

#include <memory>
#include <vector>

#include "cli/commands.hpp"
#include "testing/suite/suite_file.hpp"

// The arguments that all kinds of tests and suites share.

namespace lockstep::cli {

/// For a suite that has no test, or not that of `--only`.
InputError no_test(const Options& options, const char* hint);

/// Throws `InputError` if `--tolerance` is given.
void refuse_tolerance(const Options& options);

/// The labels of `--trace` or `--steps`.
std::vector<Location> trace_in(const Options& options);

/// With just the test of `--only`. Throws `InputError` if that leaves none.
testing::Suite suite_to_run(const std::shared_ptr<const Source>& file, const Options& options);

/// Fails before a test if what the options ask for could not be saved.
void prepare_test_outputs(const Options& options);

}  // namespace lockstep::cli
