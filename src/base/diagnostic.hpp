#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep {

enum class Severity : std::uint8_t { error, warning };

struct Diagnostic {
    Severity severity = Severity::error;
    std::string file;   // empty for a mistake in the command line
    Location location;  // may be empty
    std::string message;
    std::string hint;
};

/// Collects what is wrong with an input, so that one run reports several mistakes.
class Diagnostics {
  public:
    /// Of each severity. Later ones are dropped, and so are repeats.
    static constexpr std::size_t max_reported = 50;

    void error(const Location& location, std::string message, std::string hint = {});
    void warning(const Location& location, std::string message, std::string hint = {});

    bool has_errors() const { return errors_ > 0; }

    /// Whether further errors would be dropped, so that looking for them is wasted work.
    bool full() const { return errors_ >= max_reported; }

    /// Throws `InputError` with the errors, if there are any.
    void throw_if_errors() const;

    /// Hands over what has been collected, in source order.
    std::vector<Diagnostic> take();

  private:
    void add(Severity severity, std::size_t& count, const Location& location, std::string message, std::string hint);

    std::vector<Diagnostic> all_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
};

/// Bad input or usage: the verdict `error`.
class InputError : public std::exception {
  public:
    explicit InputError(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {}
    InputError(const Location& location, std::string message, std::string hint = {});

    static InputError in_file(std::string file, std::string message, std::string hint = {});
    static InputError in_usage(std::string message, std::string hint = {});

    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
    const char* what() const noexcept override { return diagnostics_.front().message.c_str(); }

  private:
    std::vector<Diagnostic> diagnostics_;
};

}  // namespace lockstep
