#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "testing/dialogue.hpp"

namespace lockstep::testing {

/// What a strategy steers: a running program, or a suite that is being written.
class Driver {
  public:
    Driver(Specification& specification, Coverage passed, std::uint64_t most_inputs, Budget& budget)
        : specification_(specification), passed_(std::move(passed)), most_inputs_(most_inputs), budget_(budget) {}
    virtual ~Driver() = default;

    Specification& specification() const { return specification_; }
    Belief belief() const { return belief_; }
    std::uint64_t inputs() const { return inputs_; }

    /// What has been covered, or will have been if the turns that are on their way go well.
    const Coverage& passed() const { return passed_; }

    /// Takes one turn and returns its steps. `hoped` is how the caller would like it to go, the input included.
    /// Throws `Stopped` at a limit.
    const std::vector<Step>& turn(LabelId opening, std::span<const Edge> hoped = {});

    /// Turns are only taken within this. Returns false if a failure ended `work` and the test goes on all the same:
    /// then the next turn must be a restart, and `passed` may have shrunk.
    virtual bool attempt(const std::function<void()>& work) = 0;

    /// Ends a run, once all its turns are judged.
    virtual void finish() = 0;

    /// Whether an input is known to fail.
    virtual bool is_banned(Belief /*belief*/, LabelId /*input*/) const { return false; }
    virtual bool wants_restart() const { return false; }

    /// Lets the specification forget what it has visited. Only after `finish`.
    virtual void forget() { specification_.forget(); }

  protected:
    /// Records each step of the turn with `take`.
    virtual void play(LabelId opening, std::span<const Edge> hoped) = 0;
    void take(Step step);
    void move_to(Belief belief) { belief_ = belief; }
    void set_passed(const Coverage& passed) { passed_ = passed; }

  private:
    Specification& specification_;
    Coverage passed_;
    std::uint64_t most_inputs_;
    Budget& budget_;
    Belief belief_ = Specification::start;
    std::vector<Step> steps_;
    std::uint64_t inputs_ = 0;
    std::uint64_t turns_ = 0;
};

}  // namespace lockstep::testing
