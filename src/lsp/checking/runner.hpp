#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace lockstep::lsp {

/// Runs programs one after another. Starting, reading and killing them is done by a thread of its own.
class Runner {
  public:
    struct Outcome {
        std::string output;
        std::string ending;  // such as "was killed by signal 9"
    };

    struct Job {
        std::vector<std::string> command;
        std::chrono::duration<double> patience;  // after which it is killed
        std::stop_token cancelled;
        std::function<void(Outcome)> finish;  // called on the runner's thread, unless it is cancelled
    };

    void add(Job job);

  private:
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Job> jobs_;
    std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace lockstep::lsp
