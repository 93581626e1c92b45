#pragma once

#include <optional>
#include <string>

namespace lockstep::fuzz {

// In the fuzzer, Lockstep can open only the files under one folder, and only to read them. It starts no program.

/// The folder, which the environment variable LOCKSTEP_SANDBOX names.
const std::string& sandbox();

bool is_in_sandbox(const std::string& path);

/// What each `Child` has written before it ended. With nothing, a `Child` cannot be started. One thread may set it.
void set_child_output(std::optional<std::string> bytes);

/// Makes standard input a file with these bytes.
void set_standard_input(const std::string& bytes);

}  // namespace lockstep::fuzz
