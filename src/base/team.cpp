#include "base/team.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <system_error>

#include "base/budget_use.hpp"

namespace lockstep {
namespace {

/// Waking a sleeping thread can take longer than a whole round, so a short wait is spent awake.
template <class Ready>
void wait_briefly(const Ready& ready) {
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    while (!ready() && std::chrono::steady_clock::now() < until) {
        std::this_thread::yield();
    }
}

}  // namespace

Team::~Team() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    started_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void Team::serve(unsigned member, std::uint64_t last_round) {
    std::unique_lock lock(mutex_);
    while (true) {
        started_.wait(lock, [&] { return closing_ || (job_ != nullptr && round_ != last_round); });
        if (closing_) {
            return;
        }
        last_round = round_;
        const auto* const job = job_;
        ++busy_;
        lock.unlock();
        (*job)(member);
        lock.lock();
        --busy_;
        finished_.notify_one();
        lock.unlock();
        wait_briefly([&] { return round_ != last_round; });
        lock.lock();
    }
}

void Team::for_each(std::size_t count, const std::function<void(unsigned, std::size_t)>& task) {
    if (size_ == 1 || count == 1) {
        for (std::size_t i = 0; i < count; ++i) {
            task(0, i);
        }
        return;
    }
    struct alignas(64) Share {
        std::atomic<std::size_t> next;
        std::size_t end;
    };
    std::vector<Share> shares(size_);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        shares[i].next = count * i / shares.size();
        shares[i].end = count * (i + 1) / shares.size();
    }
    std::exception_ptr failure;
    const std::function<void(unsigned)> job = [&, budget = budget_in_use()](unsigned member) {
        std::optional<BudgetUse> use;
        if (budget != nullptr) {
            use.emplace(*budget);
        }
        try {
            for (std::size_t turn = 0; turn < shares.size(); ++turn) {
                Share& share = shares[(member + turn) % shares.size()];
                for (std::size_t i = share.next++; i < share.end; i = share.next++) {
                    task(member, i);
                }
            }
        } catch (...) {
            for (Share& share : shares) {
                share.next = count;
            }
            const std::lock_guard lock(mutex_);
            failure = failure ? failure : std::current_exception();
        }
    };
    try {
        while (threads_.size() + 1 < std::min<std::size_t>(size_, count)) {
            threads_.emplace_back(&Team::serve, this, threads_.size() + 1, round_.load());
        }
    } catch (const std::system_error&) {
        size_ = threads_.size() + 1;  // the threads that did start do all the work
    }

    std::unique_lock lock(mutex_);
    job_ = &job;
    ++round_;
    lock.unlock();
    started_.notify_all();
    job(0);
    wait_briefly([&] { return busy_ == 0; });
    lock.lock();
    job_ = nullptr;
    finished_.wait(lock, [&] { return busy_ == 0; });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace lockstep
