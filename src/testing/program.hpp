#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "testing/connection.hpp"
#include "testing/link.hpp"

namespace lockstep::testing {

/// The tester's side of the adapter protocol.
///
/// Each `reset` and each `send` opens a turn, whose outputs are then fetched with `next_output` until that gives
/// nothing. With `sync`, many turns may be opened before the first is fetched; without, only one.
class Program {
  public:
    /// What the caller knows of the next output. It sets how long a program without `sync` is waited for.
    enum class Output : std::uint8_t { due, possible, ruled_out };

    /// A turn with more outputs than this is a flood.
    static constexpr std::size_t max_outputs = 100'000;

    /// A responder stands in for the command and the address, and needs `sync`.
    explicit Program(Connection connection, Responder responder = {})
        : connection_(std::move(connection)), responder_(std::move(responder)) {}

    bool is_synced() const { return connection_.sync; }
    Seconds answer_time() const { return connection_.answer; }

    /// Whether silence can be told from a slow start without waiting out the start-up time.
    bool is_start_known() const { return has_answered_ || slowest_start_; }

    /// Starts the program, or takes it back to its initial state. Throws `InputError` if it cannot be started.
    void reset();
    void send(std::string_view input);

    /// Like `send`. It stops a millisecond short to hear a timer that is early. Without `sync` it sends nothing, and
    /// the caller lets the time pass.
    void elapse(std::uint64_t milliseconds);

    /// The next output of the oldest open turn, or nothing at its end. Throws `ProgramFault`.
    std::optional<std::string> next_output(Output expectation = Output::possible);

    /// Starts the count towards a flood anew, for outputs that may go on for ever.
    void allow_more_outputs() { outputs_ = 0; }

    /// Ends this run of the program, with all open turns. The next `reset` starts a new one.
    void stop();

    /// The end of what this run of the program wrote to standard error.
    std::string error_output() { return link_ ? link_->error_output() : ""; }

    std::uint64_t inputs() const { return inputs_; }
    std::uint64_t resets() const { return resets_; }

  private:
    struct Question {
        std::string line;
        bool is_early = false;  // no output is due before its answer
    };

    void ask(std::string control, bool is_early = false);
    Seconds patience(Output expectation) const;

    Connection connection_;
    Responder responder_;
    std::unique_ptr<Link> link_;
    std::deque<Question> awaited_;  // the control lines still to be answered
    bool has_answered_ = false;
    std::chrono::steady_clock::time_point started_;
    std::optional<Seconds> slowest_start_;  // until its first line, in any run so far
    std::size_t outputs_ = 0;               // in this turn
    std::uint64_t inputs_ = 0;
    std::uint64_t resets_ = 0;
};

}  // namespace lockstep::testing
