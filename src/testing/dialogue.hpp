#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "lts/trace.hpp"
#include "testing/program.hpp"
#include "testing/specification.hpp"

namespace lockstep::testing {

/// A run of the program that the model does not allow.
struct Failure {
    std::vector<LabelId> inputs;   // since the last reset
    std::vector<LabelId> allowed;  // the same with the outputs, as far as all was well
    std::vector<Belief> before_inputs;
    Belief belief = 0;  // in which it went wrong

    // For the user
    lts::Trace trace;  // ends with the wrong observation, unless there is a fault
    std::vector<std::string> expected;
    std::string fault;  // completes "the program ..."
    std::string error_output;
};

/// Gives the program inputs, and holds all that it answers against the model.
class Dialogue {
  public:
    Dialogue(Specification& specification, Program& program);

    /// Opens a turn with an input that the model allows then, or with none a reset.
    void open(std::optional<LabelId> input);

    /// Judges the oldest open turn, and returns what was observed in it. Throws `Failure`, after which the program is
    /// stopped. Unless `patiently`, a program without `sync` is not waited for where the model has no output.
    const std::vector<LabelId>& close(bool patiently = false);

    /// Waits for a stray output, which is needed before the end of a run without `sync`. Throws `Failure`.
    void wait_for_silence();

    /// One whole run. It ends early, and well, at an input that the model does not allow; `inputs_taken` tells.
    std::optional<Failure> run(const std::vector<LabelId>& inputs);

    std::size_t open_turns() const { return turns_.size(); }
    Belief belief() const { return run_.belief; }
    std::size_t inputs_taken() const { return run_.inputs.size(); }

    /// For each of the model's transitions, whether a step has been seen that may have been it.
    const std::vector<bool>& covered() const { return covered_; }

  private:
    void take(LabelId label, Belief next);
    void observe(bool patiently);
    [[noreturn]] void fail(std::string observation, std::string fault);

    Specification& specification_;
    Program& program_;
    std::deque<std::optional<LabelId>> turns_;
    Failure run_;  // so far
    std::vector<LabelId> observed_;
    std::vector<bool> covered_;
};

}  // namespace lockstep::testing
