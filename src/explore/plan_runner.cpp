#include "explore/plan_runner.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/budget.hpp"

namespace lockstep::explore {
namespace {

template <class T>
void gather(const T* column, const std::uint32_t* places, std::size_t count, T* gathered) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
        gathered[i] = column[places[i]];
    }
}

Word union_of(const Word* column, std::size_t count) {
    return std::accumulate(column, column + count, Word{0}, std::bit_or());
}

/// Choices multiply, so a few states can have more steps than memory holds.
constexpr std::size_t most_words_in_batch = std::size_t{1} << 26;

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

/// The words after those of the state are the arguments.
Word* PlanRunner::column(Frame& frame, std::size_t word) {
    return word < width_ ? &frame.columns[word * stride_] : &arguments_[(word - width_) * stride_];
}

PlanRunner::Strand& PlanRunner::prepare_strand(std::size_t number, const Program& program) {
    Strand& strand = number < strands_.size() ? strands_[number] : strands_.emplace_back();
    strand.places.grow(stride_);
    strand.scratch.grow(program.registers * stride_);
    strand.registers.resize(std::max(strand.registers.size(), program.registers));
    for (std::size_t i = 0; i < program.registers; ++i) {
        strand.registers[i] = &strand.scratch[i * stride_];
    }
    return strand;
}

const Word* PlanRunner::run_on_all(const Program& program, Frame& frame) {
    std::vector<Word*>& registers = prepare_strand(0, program).registers;
    for (std::size_t i = 0; i < program.inputs.size(); ++i) {
        registers[i] = column(frame, program.inputs[i]);
    }
    execute(program.code, registers.data(), frame.count);
    return registers[program.outputs.front()];
}

void PlanRunner::write_rows(const Stage& stage, const Frame& frame, const Strand& strand, Word* rows,
                            std::uint32_t* sources) const {
    const std::size_t width = width_;
    const std::size_t count = strand.count;
    const std::uint32_t* const chosen = strand.places.data();
    gather(frame.sources.data(), chosen, count, sources);
    for (std::size_t word = 0, written = 0; word < width; ++word) {
        Word* const first = rows + word;
        if (written < stage.written.size() && stage.written[written] == word) {
            const Word* const column = strand.registers[stage.body.outputs[written++]];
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

void PlanRunner::add_steps(const Stage& stage, const Frame& frame, const Strand& strand, lts::Steps& steps) {
    const std::size_t count = strand.count;
    if ((steps.size() + count) * (width_ + 1) > most_words_in_batch) {
        throw Stopped("at states with more steps than can be held at once");
    }
    const lts::Steps::Room room = steps.extend(count, stage.rule);
    write_rows(stage, frame, strand, room.targets, room.sources);
    auto output = stage.body.outputs.begin() + stage.written.size();
    for (const std::size_t word : stage.marked) {
        steps.marks[word] |= union_of(strand.registers[*output++], count);
    }
    for (const auto& [word, bits] : stage.sure_marks) {
        steps.marks[word] |= bits;
    }
    if (stage.label) {
        std::fill_n(room.labels, count, *stage.label);
    } else {
        std::copy_n(strand.registers[stage.body.outputs.back()], count, room.labels);
    }
    if (stage.may_repeat || (stage.can_fail && union_of(strand.registers[*output], count) != 0)) {
        repeats_.filter(steps, room, count);
    }
}

/// Runs the body from just after the fork before number `fork`.
void PlanRunner::run_on(const Stage& stage, const Frame& frame, std::size_t number, std::size_t fork,
                        lts::Steps& steps) {
    const Program& body = stage.body;
    const Strand& strand = strands_[number];
    const std::span<const Instruction> code = body.code;
    for (std::size_t from = fork == 0 ? 0 : body.forks[fork - 1] + 1;; from = body.forks[fork++] + 1) {
        const std::size_t to = fork < body.forks.size() ? body.forks[fork] : code.size();
        execute(code.subspan(from, to - from), strand.registers.data(), strand.count);
        if (fork == body.forks.size()) {
            return add_steps(stage, frame, strand, steps);
        }
        if (const Word* const forks = strand.registers[code[to].a]; union_of(forks, strand.count) != 0) {
            checkpoint();
            Strand& other = prepare_strand(number + 1, body);
            other.count = find_true(forks, strand.count, other.places.data());
            for (std::size_t i = 0; i < body.registers; ++i) {
                gather(strand.registers[i], other.places.data(), other.count, other.registers[i]);
            }
            gather(strand.places.data(), other.places.data(), other.count, other.places.data());
            std::fill_n(other.registers[code[to].result], other.count, ~Word{0});
            run_on(stage, frame, number + 1, fork + 1, steps);
        }
        std::fill_n(strand.registers[code[to].result], strand.count, 0);
    }
}

void PlanRunner::run(const Stage& stage, std::size_t depth, lts::Steps& steps) {
    Frame& frame = frames_[depth];
    Strand& strand = strands_.front();
    strand.count = stage.matches.empty()
                       ? find_true(run_on_all(stage.guard, frame), frame.count, strand.places.data())
                       : find_matching(stage.matches, frame.columns.data(), stride_, frame.count, strand.places.data());
    if (strand.count == 0) {
        return;
    }
    if (!stage.next.empty() && stage.written.empty() && strand.count == frame.count) {
        return run(stage.next, depth, steps);
    }
    prepare_strand(0, stage.body);
    for (std::size_t input = 0; input < stage.body.inputs.size(); ++input) {
        gather(column(frame, stage.body.inputs[input]), strand.places.data(), strand.count, strand.registers[input]);
    }
    if (stage.next.empty()) {
        return run_on(stage, frame, 0, 0, steps);
    }
    execute(stage.body.code, strand.registers.data(), strand.count);
    Frame& inner = depth + 1 < frames_.size() ? frames_[depth + 1] : frames_.emplace_back();
    inner.count = strand.count;
    inner.sources.resize(inner.count);
    inner.own_rows.resize(inner.count * width_);
    inner.rows = inner.own_rows.data();
    write_rows(stage, frame, strand, inner.own_rows.data(), inner.sources.data());
    transpose(inner);
    run(stage.next, depth + 1, steps);
}

void PlanRunner::run(const std::vector<Stage>& stages, std::size_t depth, lts::Steps& steps) {
    for (const Stage& stage : stages) {
        for (const data::Cells& arguments : stage.arguments) {
            arguments_.resize(std::max(arguments_.size(), arguments.size() * stride_));
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                std::fill_n(&arguments_[i * stride_], stride_, arguments[i]);
            }
            run(stage, depth, steps);
        }
    }
}

void PlanRunner::expand(const std::vector<Stage>& stages, std::span<const Word> batch, lts::Steps& steps) {
    Frame& frame = start(batch);
    frame.sources.resize(frame.count);
    std::iota(frame.sources.begin(), frame.sources.end(), 0);
    repeats_.start_batch();
    prepare_strand(0, {});
    run(stages, 0, steps);
}

void PlanRunner::test(const Program& condition, std::span<const Word> batch, std::span<std::uint8_t> holds) {
    const Word* const truths = run_on_all(condition, start(batch));
    std::transform(truths, truths + holds.size(), holds.begin(), [](Word truth) { return truth & 1; });
}

}  // namespace lockstep::explore
