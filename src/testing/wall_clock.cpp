#include "testing/wall_clock.hpp"

#include <algorithm>
#include <thread>

#include "base/budget.hpp"

namespace lockstep::testing {

using std::chrono::steady_clock;

void WallClock::restart() {
    origin_ = last_input_ = steady_clock::now();
    since_origin_ = since_input_ = {};
    may_be_ahead_ = false;
}

void WallClock::note_moment(bool is_timer_running) {
    if (is_timer_running) {
        may_be_ahead_ = may_be_ahead_ || steady_clock::now() - origin_ >= since_origin_ + tick_;
    } else {
        origin_ = steady_clock::now();
        since_origin_ = {};
    }
}

void WallClock::note_input() {
    last_input_ = steady_clock::now();
    since_input_ = {};
}

/// The time spent listening since the last input counts towards the tick, since no timer has started later.
void WallClock::wait_for_tick() {
    constexpr Span nap{20};
    since_input_ += tick_;
    since_origin_ += tick_;
    for (Span left{}; (left = since_input_ - (steady_clock::now() - last_input_)) > Span::zero();) {
        poll_current_budget();
        std::this_thread::sleep_for(std::min(left, nap));
    }
}

}  // namespace lockstep::testing
