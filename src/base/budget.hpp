#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace lockstep {

struct Limits {
    std::optional<std::uint64_t> max_states;
    std::optional<std::uint64_t> max_memory;  // in bytes; by default, most of what the machine has free
    std::optional<std::chrono::duration<double>> timeout;
    unsigned threads = 1;
};

/// A limit or Ctrl-C ended the work: the verdict `inconclusive`. `what()` completes "stopped ...".
class Stopped : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// From now on Ctrl-C and like signals make polling throw `Stopped`, and a failed write returns its error.
void catch_signals();

/// Holds one command to its limits, and passes on its progress. Any thread may use it.
class Budget {
  public:
    using Clock = std::chrono::steady_clock;
    using ProgressSink = std::function<void(const std::string&)>;

    explicit Budget(Limits limits = {}, ProgressSink sink = {});

    /// For one of several jobs that run side by side. It has the clock of `whole` and no more memory, and may outlive
    /// it. `checkpoint` polls it only through a `BudgetUse`.
    Budget(const Budget& whole, Limits limits, ProgressSink sink);

    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget();

    const Limits& limits() const { return limits_; }
    std::uint64_t memory_limit() const { return memory_limit_; }
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    /// Throws `Stopped` after Ctrl-C, or when time or memory has run out. Cheap enough to call every 10 microseconds.
    void poll();

    /// Polls, and a few times a second shows the text that `describe()` returns.
    template <class Describe>
    void poll(const Describe& describe) {
        poll();
        if (sink_ && due(next_progress_, std::chrono::milliseconds(200))) {
            sink_(describe());
        }
    }

    /// From now on polling throws `Stopped`.
    void cancel() { is_cancelled_ = true; }

    /// Throws `Stopped` unless the process may take `bytes` more memory.
    void require_memory(std::uint64_t bytes) const;

    /// Throws `Stopped` if `count` is more states than allowed.
    void require_states(std::uint64_t count) const;

  private:
    static bool due(std::atomic<Clock::time_point>& next, Clock::duration interval);

    Limits limits_;
    ProgressSink sink_;
    std::optional<Budget*> outer_;  // set if this became the thread's current budget
    std::atomic<bool> is_cancelled_ = false;
    std::uint64_t memory_limit_;
    Clock::time_point start_ = Clock::now();
    std::atomic<Clock::time_point> next_memory_check_{start_};
    std::atomic<Clock::time_point> next_progress_{start_ + std::chrono::milliseconds(300)};
};

/// Polls the newest budget that this thread has made, if there is one. For code that is handed none, such as parsers.
void poll_current_budget();

/// The same on every thousandth call, for each token or node.
void checkpoint();

/// Polls a budget on every few thousandth call, for loops whose turns take nanoseconds. One thread only.
class Ticker {
  public:
    Ticker(Budget& budget, std::string activity) : budget_(budget), activity_(std::move(activity)) {}

    void operator()() {
        if (++ticks_ % 4096 == 0) {
            budget_.poll([this] { return activity_; });
        }
    }

  private:
    Budget& budget_;
    std::string activity_;
    std::uint32_t ticks_ = 0;
};

/// Runs `work`, and returns why it was cut short, if a limit, Ctrl-C or a lack of memory did so.
std::optional<std::string> until_stopped(const std::function<void()>& work);

}  // namespace lockstep
