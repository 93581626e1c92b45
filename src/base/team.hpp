#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lockstep {

/// Threads that share out numbered tasks. The caller is member 0; the others start when first needed.
class Team {
  public:
    explicit Team(unsigned size) : size_(size) {}
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    unsigned size() const { return size_; }

    /// Calls `task(member, i)` for each i below `count`, and waits for them all. Each member starts on a stretch of
    /// its own, since neighbouring tasks tend to touch the same memory, and then helps the others.
    /// After a task throws no further one starts, and the first exception is thrown here.
    void for_each(std::size_t count, const std::function<void(unsigned, std::size_t)>& task);

  private:
    void serve(unsigned member, std::uint64_t last_round);

    unsigned size_;
    std::vector<std::thread> threads_;
    std::mutex mutex_;
    std::condition_variable started_;
    std::condition_variable finished_;
    const std::function<void(unsigned)>* job_ = nullptr;
    std::atomic<std::uint64_t> round_ = 0;
    std::atomic<unsigned> busy_ = 0;
    bool closing_ = false;
};

}  // namespace lockstep
