#pragma once

#include <z3++.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/budget.hpp"

namespace lockstep::symbolic::smt {

/// A context of Z3 with a thread that interrupts it at a limit. Only sources include this, since Z3's header is heavy.
class WatchedZ3 {
  public:
    explicit WatchedZ3(Budget& limits);
    WatchedZ3(const WatchedZ3&) = delete;
    WatchedZ3& operator=(const WatchedZ3&) = delete;
    ~WatchedZ3();

    /// Throws `Stopped` or `std::bad_alloc` for what Z3 has said.
    [[noreturn]] void fail(const std::string& message) const;

    /// Nothing that Z3 says after an interrupt is believed.
    template <class Work>
    auto guarded(const Work& work) {
        try {
            auto result = work();
            throw_if_stopped();
            return result;
        } catch (const z3::exception& error) {
            fail(error.msg());
        }
    }

    void throw_if_stopped() const;

    Budget& budget;
    z3::context z3;

  private:
    void watch();

    std::mutex mutex_;
    std::condition_variable wake_;
    bool is_over_ = false;
    std::optional<std::string> stop_;
    std::atomic<bool> is_stopped_ = false;  // from then on `stop_` does not change
    std::thread watcher_;
};

}  // namespace lockstep::symbolic::smt
