#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lts/trace.hpp"
#include "testing/coverage.hpp"
#include "testing/program.hpp"
#include "testing/specification.hpp"
#include "testing/wall_clock.hpp"

namespace lockstep::testing {

// A turn opens with an input, or with one of these. It ends at rest, or in a restless belief.
constexpr LabelId restart = delta - 1;
constexpr LabelId listen = delta - 2;  // for one more observation, in a restless belief

struct Step {
    Belief from;
    Edge move;
};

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

/// The different steps of the turns that went well. They form a graph of beliefs, from `Specification::start`.
struct Trail {
    /// Once it has this many, it takes no more turns.
    static constexpr std::size_t most_steps = 20'000;

    std::set<std::pair<Belief, Edge>> steps;
    bool is_whole = true;
};

/// Gives the program inputs, and holds all that it answers against the model.
///
/// Without `sync`, waiting for a stray output after each answer costs a time-out. By default that is only done after an
/// input without outputs: otherwise a stray output is found in the next turn, unless it is just what that one is due.
class Dialogue {
  public:
    /// Each turn that goes well is marked in `coverage` and added to the trail, if there is a `coverage`.
    Dialogue(Specification& specification, Program& program, Coverage* coverage = nullptr);

    void always_wait_for_silence() { is_patient_ = true; }

    /// An input must be one of the specification's moves by then.
    void open(LabelId opening);

    /// Judges the oldest open turn, and returns its steps. Throws `Failure`, after which the program is stopped,
    /// or `Stopped` if the time that the test took may be to blame.
    const std::vector<Step>& close();

    /// Waits for a stray output, which is needed before the end of a run without `sync`. Throws `Failure`.
    void wait_for_silence();

    /// What a run does at an input that the model does not allow then; `inputs_taken` tells of it.
    enum class IfForbidden : std::uint8_t { end, skip };

    std::optional<Failure> run(const std::vector<LabelId>& inputs, IfForbidden if_forbidden);

    std::size_t open_turns() const { return turns_.size(); }
    Belief belief() const { return run_.belief; }
    std::size_t inputs_taken() const { return run_.inputs.size(); }
    const Trail& trail() const { return trail_; }

    /// For when the beliefs lose their meaning.
    void end_trail() { trail_.is_whole = false; }

  private:
    /// When to wait for an output that the model rules out.
    enum class Patience : std::uint8_t { none, first, always };

    void note_moment();
    void take(LabelId label);
    void observe(Patience patience);
    bool cross(LabelId input);
    bool listen_until_allowed(std::optional<LabelId> input);
    [[noreturn]] void fail(std::string observation, std::string fault);

    Specification& specification_;
    Program& program_;
    Coverage* coverage_;
    std::optional<WallClock> wall_clock_;  // for timers without `sync`
    bool is_patient_ = false;
    bool has_waited_ = false;  // for the silence that ended the last turn
    std::deque<LabelId> turns_;
    Failure run_;  // so far
    std::vector<Step> steps_;
    Trail trail_;
};

}  // namespace lockstep::testing
