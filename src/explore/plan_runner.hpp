#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "base/pages.hpp"
#include "explore/plan.hpp"
#include "explore/repeat_filter.hpp"
#include "lts/steps.hpp"

namespace lockstep::explore {

/// Runs stages and conditions on batches of packed states. It holds one thread's scratch space.
class PlanRunner {
  public:
    explicit PlanRunner(std::size_t width) : width_(width), repeats_(width) {}

    void expand(const std::vector<Stage>& stages, std::span<const Word> batch, lts::Steps& steps);
    void test(const Program& condition, std::span<const Word> batch, std::span<std::uint8_t> holds);

  private:
    /// The states that reach one depth of the plan.
    struct Frame {
        std::size_t count = 0;
        const Word* rows = nullptr;
        BigArray<Word> columns;
        std::vector<std::uint32_t> sources;  // their places in the batch
        std::vector<Word> own_rows;
    };

    /// Some states of a frame on their way through a program. A fork starts one more.
    struct Strand {
        std::size_t count = 0;
        BigArray<std::uint32_t> places;  // in the frame
        BigArray<Word> scratch;
        std::vector<Word*> registers;
    };

    Frame& start(std::span<const Word> batch);
    void transpose(Frame& frame) const;
    Word* column(Frame& frame, std::size_t word);
    Strand& prepare_strand(std::size_t number, const Program& program);
    const Word* run_on_all(const Program& program, Frame& frame);
    void run(const std::vector<Stage>& stages, std::size_t depth, lts::Steps& steps);
    void run(const Stage& stage, std::size_t depth, lts::Steps& steps);
    void run_on(const Stage& stage, const Frame& frame, std::size_t number, std::size_t fork, lts::Steps& steps);
    void write_rows(const Stage& stage, const Frame& frame, const Strand& strand, Word* rows,
                    std::uint32_t* sources) const;
    void add_steps(const Stage& stage, const Frame& frame, const Strand& strand, lts::Steps& steps);

    std::size_t width_;
    std::size_t stride_ = 0;  // from one column to the next
    std::deque<Frame> frames_;
    std::deque<Strand> strands_;
    std::vector<Word> arguments_;  // a column for each
    RepeatFilter repeats_;
};

}  // namespace lockstep::explore
