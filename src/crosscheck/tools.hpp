#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::crosscheck {

/// A temporary folder, removed with its owner.
class Scratch {
  public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(std::string_view name) const { return path_ / name; }

  private:
    std::filesystem::path path_;
};

bool is_on_path(const std::string& program);

/// A program has ended with a status other than zero. `what()` says which, and how.
class ToolFailure : public std::runtime_error {
  public:
    ToolFailure(const std::string& message, std::string output) : runtime_error(message), output(std::move(output)) {}

    std::string output;
};

/// Runs a program to its end, in `folder` unless that is empty, and returns the first and last of what it wrote to both
/// streams. `take_line` gets each line of its standard output. Throws `ToolFailure`, `Stopped` at a limit, and
/// `InputError` if it cannot be started.
std::string run_tool(const std::vector<std::string>& words, const std::string& folder, Budget& budget,
                     const std::function<void(std::string_view)>& take_line = {});

/// Compiles a source and all like it in its folder to `scratch / "program"`. Our own must give no warning.
void build_program(const std::string& source, bool is_c, bool is_ours, const std::vector<std::string>& options,
                   const Scratch& scratch, Budget& budget);

}  // namespace lockstep::crosscheck
