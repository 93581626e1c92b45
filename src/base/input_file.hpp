#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/budget.hpp"

namespace lockstep {

/// A file or pipe being read. Failures throw `InputError`; Ctrl-C while waiting for data throws `Stopped`.
class InputFile {
  public:
    explicit InputFile(std::string path);

    /// Standard input. Waiting for it obeys the budget's time limit.
    explicit InputFile(Budget& budget) : path_("standard input"), budget_(&budget) {}

    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// Appends the next piece of the file. False at its end.
    bool read_more(std::string& bytes);

  private:
    std::string path_;
    int descriptor_ = 0;
    Budget* budget_ = nullptr;
};

/// Standard input, a line at a time.
class LineReader {
  public:
    explicit LineReader(Budget& budget) : file_(budget) {}

    static constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

    /// The next line without the white space around it, or nothing at the end of the input.
    std::optional<std::string> next();

    /// Whether `next` has a line already and will not wait.
    bool has_line() const { return buffer_.find('\n', start_) != std::string::npos; }

  private:
    InputFile file_;
    std::string buffer_;
    std::size_t start_ = 0;
};

}  // namespace lockstep
