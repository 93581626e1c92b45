#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/engine.hpp"

namespace lockstep::engines {

/// Threads for the symbolic engines, beside an explicit search on the caller's thread. Nobody waits for an engine
/// that is slow to stop, so its work must own all that it uses.
class Workers {
  public:
    using Work = std::function<void(Budget&)>;

    explicit Workers(Budget& whole);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// For the explicit search. A worker may cancel it, and one that fails does. It shows the progress of all.
    const std::shared_ptr<Budget>& explicit_budget() const { return explicit_budget_; }

    /// Any one thread at a time may call this. Until `end_explicit_search`, a worker gives way to that search: it waits
    /// for `delay`, and stops when half of the memory is in use. `wait` starts it again.
    void start(Engine engine, Work work, std::chrono::milliseconds delay = {});
    void end_explicit_search();

    /// Returns when `is_over` or when all have ended, with the reason if a limit is to blame. Throws what they throw.
    std::optional<std::string> wait(const std::function<bool()>& is_over);

    /// Stops the others, and gives this one a moment for the counts and warnings that follow its verdicts.
    void let_finish(Engine engine);

  private:
    struct Worker;

    void revive();
    void launch(const std::shared_ptr<Worker>& worker);
    std::string progress(std::string text) const;
    void wait_briefly(std::optional<Engine> engine, std::chrono::duration<double> patience) const;

    Budget& whole_;
    std::shared_ptr<Budget> explicit_budget_;
    bool is_explicit_over_ = false;
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Worker>> workers_;
};

}  // namespace lockstep::engines
