#include "base/team.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>

namespace lockstep {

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
    }
}

void Team::for_each(std::size_t count, const std::function<void(unsigned, std::size_t)>& task) {
    if (size_ == 1 || count == 1) {
        for (std::size_t i = 0; i < count; ++i) {
            task(0, i);
        }
        return;
    }
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    const std::function<void(unsigned)> job = [&](unsigned member) {
        try {
            for (std::size_t i = next++; i < count; i = next++) {
                task(member, i);
            }
        } catch (...) {
            next = count;
            const std::lock_guard lock(mutex_);
            failure = failure ? failure : std::current_exception();
        }
    };
    try {
        while (threads_.size() + 1 < std::min<std::size_t>(size_, count)) {
            threads_.emplace_back(&Team::serve, this, threads_.size() + 1, round_);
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
    lock.lock();
    job_ = nullptr;
    finished_.wait(lock, [&] { return busy_ == 0; });
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace lockstep
