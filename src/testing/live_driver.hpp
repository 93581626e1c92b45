#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "testing/driver.hpp"

namespace lockstep::testing {

/// Drives a program, and runs ahead of it: where the model has just one answer to an input, it goes on as if that had
/// come, so that a program with `sync` always has inputs waiting.
class LiveDriver final : public Driver {
  public:
    /// Gets each failure, and returns whether the test goes on.
    using FailureSink = std::function<bool(const Failure&)>;

    /// `covered` is the one that the dialogue marks. After a failure that ends the test, `attempt` throws it.
    LiveDriver(Specification& specification, Dialogue& dialogue, const Coverage& covered, FailureSink sink,
               std::uint64_t most_inputs, Budget& budget)
        : Driver(specification, covered, most_inputs, budget),
          dialogue_(dialogue),
          covered_(covered),
          sink_(std::move(sink)) {}

    bool attempt(const std::function<void()>& work) override;
    void finish() override;
    bool is_banned(Belief belief, LabelId input) const override;
    void forget() override;

  private:
    void play(LabelId opening, std::span<const Edge> hoped) override;
    bool run_ahead(LabelId opening);
    void catch_up(std::size_t open_turns);

    Dialogue& dialogue_;
    const Coverage& covered_;
    FailureSink sink_;
    bool is_running_ = false;
    std::set<std::pair<Belief, LabelId>> banned_;
    std::map<LabelId, std::size_t> failures_;  // for each input
};

}  // namespace lockstep::testing
