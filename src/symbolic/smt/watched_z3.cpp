#include "symbolic/smt/watched_z3.hpp"

#include <new>

namespace lockstep::symbolic::smt {
namespace {

constexpr auto watch_interval = std::chrono::milliseconds(5);

Budget& with_z3_set_up(Budget& budget) {
    static std::once_flag is_set;
    std::call_once(is_set, [] { z3::set_param("model.compact", false); });  // it takes ten times as long as a question
    return budget;
}

}  // namespace

WatchedZ3::WatchedZ3(Budget& limits) : budget(with_z3_set_up(limits)), watcher_([this] { watch(); }) {}

WatchedZ3::~WatchedZ3() {
    {
        const std::scoped_lock lock(mutex_);
        is_over_ = true;
    }
    wake_.notify_one();
    watcher_.join();
}

/// It keeps on interrupting, since Z3 forgets an interrupt that comes between two questions.
void WatchedZ3::watch() {
    for (std::unique_lock lock(mutex_); !wake_.wait_for(lock, watch_interval, [this] { return is_over_; });) {
        if (!stop_) {
            stop_ = until_stopped([this] { budget.poll(); });
        }
        if (stop_) {
            is_stopped_ = true;
            z3.interrupt();
        }
    }
}

void WatchedZ3::throw_if_stopped() const {
    if (is_stopped_) {
        throw Stopped(*stop_);
    }
}

void WatchedZ3::fail(const std::string& message) const {
    throw_if_stopped();
    if (message.find("memory") != std::string::npos) {
        throw std::bad_alloc();
    }
    throw Stopped("because Z3 gave up: " + message);
}

}  // namespace lockstep::symbolic::smt
