#pragma once

#include <chrono>
#include <cstdint>

namespace lockstep::testing {

/// Lets real time pass for the ticks of a model, for a program without `sync`. Time also passes while the tester
/// listens, so the program's timers may get ahead of the model's.
class WallClock {
  public:
    explicit WallClock(std::uint64_t tick) : tick_(static_cast<double>(tick)) {}

    void restart();

    /// For each input, each tick and each wrong output. Without a running timer the two times cannot drift apart.
    void note_moment(bool is_timer_running);
    void note_input();
    void wait_for_tick();

    /// Whether a timer of the program may have fired before it was due in the model, since the last restart.
    bool may_be_ahead() const { return may_be_ahead_; }

  private:
    using Time = std::chrono::steady_clock::time_point;
    using Span = std::chrono::duration<double, std::milli>;

    Span tick_;
    Time origin_;  // when no timer was running
    Span since_origin_{};
    Time last_input_;
    Span since_input_{};
    bool may_be_ahead_ = false;
};

}  // namespace lockstep::testing
