#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "testing/program.hpp"
#include "testing/suite/formulas/trial.hpp"
#include "testing/wall_clock.hpp"

namespace lockstep::testing::formulas {

/// What a test came to.
struct Result {
    std::string name;
    std::size_t line = 0;
    Verdict verdict = Verdict::pass;

    // Unless it passed
    std::string formula;
    bool knows_model = true;
    std::vector<std::pair<std::string, Answer>> events;  // of one run, up to the input that decides; none for the start
    std::vector<Answer> expected;                        // of that input; none if any answer but its own would do
    Answer observed;
    std::string fault;  // completes "the program ..."
    std::string error_output;
    std::string doubt;
};

/// Runs tests on a program. Each branch of a formula is a run of its own, from a reset. With `sync` the inputs are sent
/// ahead, but never past a place where the model lets the program leave the test.
class Player {
  public:
    using Source = std::function<std::optional<Test>()>;

    /// It returns whether to go on. Tests that take more rounds come to their results later.
    using Sink = std::function<bool(Result result, const Test& test)>;

    Player(const Connection& connection, Preamble preamble, std::uint64_t most_inputs, Budget& budget);

    /// Throws `InputError` if the program cannot be started, and `Stopped`.
    void play(const Source& source, const Sink& sink);

    /// What was answered, which leaves out what was sent ahead in vain.
    std::uint64_t inputs() const { return inputs_; }
    std::uint64_t resets() const { return resets_; }

  private:
    struct Job {
        Trial trial;
        std::size_t rounds = 0;
        std::size_t open_runs = 0;
        bool is_done = false;
    };

    /// Turn 0 is the reset, and each other an event of the path.
    struct Run {
        std::shared_ptr<Job> job;
        std::vector<std::size_t> path;
        std::size_t sent = 0;
        std::size_t heard = 0;
        bool is_left = false;

        bool is_sent() const { return is_left || sent > path.size(); }
    };

    void add_rounds(const std::shared_ptr<Job>& job, std::size_t rounds);
    bool may_send(const Run& run) const;
    void send_turn(Run& run);
    void send_ahead(const Source& source);
    void stop_program();
    void learn_start(const Run& run);

    Answer hear(std::span<const Answer* const> allowed, const Answer* hoped, std::string& fault);
    std::optional<Result> hear_turn(Run& run);
    std::optional<Result> conclude(const std::shared_ptr<Job>& job);
    Result result_at(const Trial& trial, Verdict verdict, std::size_t event);

    Program program_;
    Preamble preamble_;
    std::vector<const Answer*> starts_;
    std::uint64_t most_inputs_;
    Budget& budget_;
    std::optional<WallClock> wall_clock_;  // for timers without `sync`

    std::deque<Run> runs_;
    std::size_t sent_runs_ = 0;  // the first so many have no more to send
    std::size_t open_turns_ = 0;
    std::size_t window_ = 1;  // grows while all goes well
    std::uint64_t inputs_ = 0;
    std::uint64_t resets_ = 0;
    std::uint64_t results_ = 0;
};

}  // namespace lockstep::testing::formulas
