#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/child.hpp"
#include "testing/connection.hpp"

namespace lockstep::testing {

/// A program in this process: the lines with which it answers a line. An empty one starts it. May throw `ProgramFault`.
using Responder = std::function<std::vector<std::string>(const std::string& line)>;

/// Lines to and from one run of a program. Writing never blocks, and every wait polls the current budget.
class Link {
  public:
    /// Throws `InputError` if the program cannot be started or reached.
    explicit Link(const Connection& connection);
    explicit Link(Responder responder) : responder_(std::move(responder)), unsent_("\n") {}

    /// The line is sent while waiting for an answer.
    void send(std::string_view line) { unsent_.append(line).append("\n"); }

    /// The next line that is not blank, or nothing if none comes in time. After its last line, or for one that is too
    /// long or is not text, this throws `ProgramFault`.
    std::optional<std::string> receive(Seconds patience);

    /// Whether a line has begun and not ended.
    bool has_half_line() const { return read_ < received_.size(); }

    /// The end of what it wrote to standard error.
    std::string error_output();

  private:
    void connect(const Connection& connection);
    void transfer(int wait_ms);
    std::optional<std::string> take_line();
    std::optional<std::string> take_response();
    [[noreturn]] void fail_at_end();

    Responder responder_;
    std::optional<Child> child_;
    Descriptor socket_;
    int to_ = -1;
    int from_ = -1;
    bool has_ended_ = false;
    std::string unsent_;
    std::string received_;
    std::size_t read_ = 0;
    std::string errors_;
};

}  // namespace lockstep::testing
