#pragma once

#include <chrono>
#include <mutex>

#include "base/budget.hpp"

namespace lockstep::view {

/// Waits for the mutex, for as long as the budget allows.
inline std::unique_lock<std::timed_mutex> wait_for_turn(std::timed_mutex& mutex, Budget& budget) {
    std::unique_lock lock(mutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(20))) {
        budget.poll();
    }
    return lock;
}

}  // namespace lockstep::view
