#pragma once

#include "cli/commands.hpp"
#include "motion/model.hpp"
#include "testing/suite/suite_file.hpp"

namespace lockstep::cli {

/// Whether the command is about a `.motion` model, which is no transition system and has commands of its own.
bool is_about_motion(const Options& options);
Answer motion_command(Context& context);

/// Reads a model, with the properties of the options, and shows its warnings.
motion::Model load_motion(Context& context, const std::string& path);
Answer check_motion(Context& context);
Answer compare_motion(Context& context);
Answer simulate_motion(Context& context);
Answer run_motion(Context& context);
Answer generate_motion(Context& context);
Answer crosscheck_motion(Context& context);
Answer suite_motion(Context& context);
Answer test_motion(Context& context);

/// Runs a suite that has a tolerance, without its model.
Answer test_motion_suite(const testing::Suite& file, Context& context);

}  // namespace lockstep::cli
