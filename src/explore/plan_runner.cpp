#include "explore/plan_runner.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep::explore {
namespace {

template <class T>
void gather(const T* column, const std::uint32_t* places, std::size_t count, T* gathered) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        gathered[i] = column[places[i]];
    }
}

}  // namespace

PlanRunner::Frame& PlanRunner::start(std::span<const Word> batch) {
    Frame& frame = frames_.empty() ? frames_.emplace_back() : frames_.front();
    frame.count = batch.size() / width_;
    frame.rows = batch.data();
    stride_ = frame.count / 8 * 8 + column_slack;
    transpose(frame);
    return frame;
}

void PlanRunner::transpose(Frame& frame) const {
    frame.columns.grow(width_ * stride_);
    const std::size_t width = width_;
    const std::size_t count = frame.count;
    for (std::size_t word = 0; word < width; ++word) {
        Word* const column = &frame.columns[word * stride_];
        const Word* const first = frame.rows + word;
        for (std::size_t i = 0; i < count; ++i) {
            column[i] = first[i * width];
        }
    }
}

void PlanRunner::prepare_registers(const Program& program) {
    scratch_.grow(program.registers * stride_);
    registers_.resize(std::max(registers_.size(), program.registers));
    for (std::size_t i = 0; i < program.registers; ++i) {
        registers_[i] = &scratch_[i * stride_];
    }
}

const Word* PlanRunner::run_on_all(const Program& program, Frame& frame) {
    prepare_registers(program);
    for (std::size_t i = 0; i < program.inputs.size(); ++i) {
        registers_[i] = &frame.columns[program.inputs[i] * stride_];
    }
    execute(program, registers_.data(), frame.count);
    return registers_[program.outputs.front()];
}

void PlanRunner::run_body(const Stage& stage, const Frame& frame, std::size_t count, Word* rows,
                          std::uint32_t* sources) {
    const std::size_t width = width_;
    const std::uint32_t* const chosen = chosen_.data();
    prepare_registers(stage.body);
    for (std::size_t input = 0; input < stage.body.inputs.size(); ++input) {
        gather(&frame.columns[stage.body.inputs[input] * stride_], chosen, count, registers_[input]);
    }
    execute(stage.body, registers_.data(), count);

    gather(frame.sources.data(), chosen, count, sources);
    for (std::size_t word = 0, written = 0; word < width; ++word) {
        Word* const first = rows + word;
        if (written < stage.written.size() && stage.written[written] == word) {
            const Word* const column = registers_[stage.body.outputs[written++]];
            if (width == 1) {
                std::copy_n(column, count, first);
                continue;
            }
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                first[i * width] = column[i];
            }
        } else {
            const Word* const column = &frame.columns[word * stride_];
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                first[i * width] = column[chosen[i]];
            }
        }
    }
}

void PlanRunner::run(const std::vector<Stage>& stages, std::size_t depth, lts::Steps& steps) {
    Frame& frame = frames_[depth];
    for (const Stage& stage : stages) {
        const std::size_t count = find_true(run_on_all(stage.guard, frame), frame.count, chosen_.data());
        if (count == 0) {
            continue;
        }
        if (stage.next.empty()) {
            const lts::Steps::Room room = steps.extend(count, stage.rule);
            run_body(stage, frame, count, room.targets, room.sources);
            if (stage.label) {
                std::fill_n(room.labels, count, *stage.label);
            } else {
                std::copy_n(registers_[stage.body.outputs.back()], count, room.labels);
            }
            continue;
        }
        Frame& inner = depth + 1 < frames_.size() ? frames_[depth + 1] : frames_.emplace_back();
        inner.count = count;
        inner.sources.resize(count);
        inner.own_rows.resize(count * width_);
        inner.rows = inner.own_rows.data();
        run_body(stage, frame, count, inner.own_rows.data(), inner.sources.data());
        transpose(inner);
        run(stage.next, depth + 1, steps);
    }
}

void PlanRunner::expand(const std::vector<Stage>& stages, std::span<const Word> batch, lts::Steps& steps) {
    Frame& frame = start(batch);
    frame.sources.resize(frame.count);
    std::iota(frame.sources.begin(), frame.sources.end(), 0);
    chosen_.grow(stride_);
    run(stages, 0, steps);
}

void PlanRunner::test(const Program& condition, std::span<const Word> batch, std::span<std::uint8_t> holds) {
    const Word* const truths = run_on_all(condition, start(batch));
    std::transform(truths, truths + holds.size(), holds.begin(), [](Word truth) { return truth & 1; });
}

}  // namespace lockstep::explore
