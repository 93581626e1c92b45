#include "base/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <new>
#include <utility>

#include "base/budget_use.hpp"
#include "base/interrupt.hpp"
#include "base/launch.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

std::atomic<bool> interrupted = false;
thread_local Budget* current_budget = nullptr;

}  // namespace

void catch_signals() {
    struct sigaction action{};  // without SA_RESTART, so that a read from the terminal returns
    action.sa_handler = [](int) { interrupted = true; };
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT}) {
        sigaction(signal, &action, nullptr);
    }
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {  // as `nohup` leaves it
        sigaction(SIGHUP, &action, nullptr);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool is_interrupted() { return interrupted; }

void poll_current_budget() {
    if (current_budget != nullptr) {
        current_budget->poll();
    }
}

void checkpoint() {
    thread_local std::uint32_t calls = 0;
    if (++calls % 1024 == 0) {
        poll_current_budget();
    }
}

Budget::Budget(Limits limits, ProgressSink sink)
    : limits_(limits),
      sink_(std::move(sink)),
      outer_(std::exchange(current_budget, this)),
      memory_limit_(std::min(limits.max_memory.value_or(UINT64_MAX),
                             resident_bytes() + free_bytes() / launch().ranks_here / 100 * 85)) {}

Budget::Budget(const Budget& whole, Limits limits, ProgressSink sink)
    : limits_(limits),
      sink_(std::move(sink)),
      memory_limit_(std::min(limits.max_memory.value_or(UINT64_MAX), whole.memory_limit_)),
      start_(whole.start_) {}

Budget::~Budget() { current_budget = outer_.value_or(current_budget); }

Budget* budget_in_use() { return current_budget; }

BudgetUse::BudgetUse(Budget& budget) : outer_(std::exchange(current_budget, &budget)) {}

BudgetUse::~BudgetUse() { current_budget = outer_; }

void Budget::poll() {
    if (interrupted.load(std::memory_order_relaxed)) {
        throw Stopped("by an interrupt");
    }
    if (is_cancelled_.load(std::memory_order_relaxed)) {
        throw Stopped("since it was no longer needed");
    }
    if (limits_.timeout && Clock::now() - start_ > *limits_.timeout) {
        throw Stopped(fmt::format("at the time limit of {:g} s", limits_.timeout->count()));
    }
    if (due(next_memory_check_, std::chrono::milliseconds(2))) {
        require_memory(0);
    }
}

void Budget::require_memory(std::uint64_t bytes) const {
    if (resident_bytes() + bytes > memory_limit_) {
        throw Stopped(fmt::format("at the memory limit of {}{}", format_bytes(memory_limit_),
                                  limits_.max_memory == memory_limit_ ? "" : ", which is most of what was free"));
    }
}

void Budget::require_states(std::uint64_t count) const {
    if (limits_.max_states && count > *limits_.max_states) {
        throw Stopped("at the limit of " + counted(*limits_.max_states, "state"));
    }
}

bool Budget::due(std::atomic<Clock::time_point>& next, Clock::duration interval) {
    const Clock::time_point now = Clock::now();
    Clock::time_point then = next.load(std::memory_order_relaxed);
    return now >= then && next.compare_exchange_strong(then, now + interval);
}

std::optional<std::string> until_stopped(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Stopped& stop) {
        return stop.what();
    } catch (const std::bad_alloc&) {
        return "because the system refused more memory";
    }
}

}  // namespace lockstep
