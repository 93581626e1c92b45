#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "base/pages.hpp"
#include "explore/plan.hpp"
#include "lts/steps.hpp"

namespace lockstep::explore {

/// Runs stages and conditions on batches of packed states. It holds one thread's scratch space.
class PlanRunner {
  public:
    explicit PlanRunner(std::size_t width) : width_(width) {}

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

    Frame& start(std::span<const Word> batch);
    void transpose(Frame& frame) const;
    void run(const std::vector<Stage>& stages, std::size_t depth, lts::Steps& steps);
    void prepare_registers(const Program& program);
    const Word* run_on_all(const Program& program, Frame& frame);
    void run_body(const Stage& stage, const Frame& frame, std::size_t count, Word* rows, std::uint32_t* sources);

    std::size_t width_;
    std::size_t stride_ = 0;  // from one column to the next
    std::deque<Frame> frames_;
    BigArray<std::uint32_t> chosen_;  // the places in the frame of the states that passed the guard
    BigArray<Word> scratch_;
    std::vector<Word*> registers_;
};

}  // namespace lockstep::explore
