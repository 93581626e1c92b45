#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

namespace lockstep {

/// A file or pipe being read. Failures throw `InputError`; waiting for data polls the current budget.
class InputFile {
  public:
    explicit InputFile(std::string path);

    /// Standard input.
    InputFile() : path_("standard input") {}

    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// Appends the next piece of the file. False at its end.
    bool read_more(std::string& bytes);

  private:
    std::string path_;
    std::shared_ptr<const std::string> stand_in_;  // from an overlay, until it has been read
    int descriptor_ = 0;
};

/// Standard input, a line at a time.
class LineReader {
  public:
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
