#pragma once

#include <chrono>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "report/style.hpp"

namespace lockstep::cli {

/// Standard output and standard error. Colour and the progress line appear only on a terminal.
/// Under `mpirun` only the first rank is heard, and progress is a plain line now and then.
class Console {
  public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { clear_progress(); }

    const report::Style& style() const { return output_style_; }
    bool shows_progress() const { return shows_progress_; }

    /// To standard output. `flush` throws `InputError` if any of it could not be written.
    void print(std::string_view text);
    void flush();

    /// Writes to standard output at once. While the reader is not ready, it polls the current budget.
    static void send(std::string_view text);

    /// The same, but it returns false if the reader has closed the pipe.
    static bool offer(std::string_view text);

    /// To standard error.
    void note(std::string_view text);
    void note(std::span<const Diagnostic> diagnostics);

    /// Any thread may call this.
    void progress(const std::string& text);

  private:
    void clear_progress();

    report::Style output_style_;
    report::Style error_style_;
    bool shows_progress_;
    bool is_mute_;
    std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
    bool progress_shown_ = false;
    std::mutex mutex_;
};

}  // namespace lockstep::cli
