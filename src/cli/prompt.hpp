#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/input_file.hpp"
#include "cli/console.hpp"

namespace lockstep::cli {

/// Reads a user's lines: on a terminal with editing, history and completion, and otherwise as they come.
class Prompt {
  public:
    /// The words that may follow the text before the word being completed. With none, file names are offered.
    using Completer = std::function<std::optional<std::vector<std::string>>(std::string_view before)>;

    /// With `quiet`, nothing is written to standard output.
    Prompt(Budget& budget, Completer completer, bool quiet);
    Prompt(const Prompt&) = delete;
    Prompt& operator=(const Prompt&) = delete;
    ~Prompt();

    bool on_terminal() const { return on_terminal_; }

    /// Hands the next line to `obey`, unless it is blank or a comment. On a terminal an `InputError` is only shown.
    /// False at the end of the input. Throws `Stopped` at Ctrl-C or the time limit.
    bool serve(Console& console, const std::function<void(const Location&)>& obey);

  private:
    std::optional<std::string> next();

    Budget& budget_;
    LineReader reader_;
    bool on_terminal_;
    std::size_t lines_ = 0;
};

/// The rest of a line as a file name, with or without quotes around it.
std::string path_in(std::string_view text);

}  // namespace lockstep::cli
