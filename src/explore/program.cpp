#include "explore/program.hpp"

// Highway compiles the part below once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "explore/program.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::explore::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::ScalableTag<Word>;

template <Opcode Op>
HWY_INLINE void apply(const Instruction& instruction, Word* const* registers, std::size_t count) {
    const Lanes d;
    const Word* const a = registers[instruction.a];
    const Word* const b = registers[instruction.b];
    const Word* const c = registers[instruction.c];
    Word* const result = registers[instruction.result];
    const auto x = hn::Set(d, instruction.x);
    const auto y = hn::Set(d, instruction.y);
    const auto distance = static_cast<int>(instruction.x);
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        auto v = Op == Opcode::constant ? x : hn::LoadU(d, a + i);
        if constexpr (Op == Opcode::mask) {
            v = hn::Or(hn::And(v, x), y);
        } else if constexpr (Op == Opcode::match) {
            v = hn::VecFromMask(d, hn::Eq(hn::And(v, x), y));
        } else if constexpr (Op == Opcode::mismatch) {
            v = hn::VecFromMask(d, hn::Ne(hn::And(v, x), y));
        } else if constexpr (Op == Opcode::flip) {
            v = hn::Xor(v, x);
        } else if constexpr (Op == Opcode::shift_left) {
            v = hn::ShiftLeftSame(v, distance);
        } else if constexpr (Op == Opcode::shift_right) {
            v = hn::ShiftRightSame(v, distance);
        } else if constexpr (Op == Opcode::bit_and) {
            v = hn::And(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::bit_or) {
            v = hn::Or(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::bit_xor) {
            v = hn::Xor(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::add) {
            v = hn::Add(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::select) {
            v = hn::IfVecThenElse(v, hn::LoadU(d, b + i), hn::LoadU(d, c + i));
        }
        hn::StoreU(v, d, result + i);
    }
}

template <Opcode... Ops>
HWY_INLINE void dispatch(const Instruction& instruction, Word* const* registers, std::size_t count) {
    ((instruction.op == Ops ? apply<Ops>(instruction, registers, count) : void()), ...);
}

}  // namespace

void execute_vectors(const Program& program, Word* const* registers, std::size_t count) {
    using enum Opcode;
    for (const Instruction& instruction : program.code) {
        dispatch<constant, mask, match, mismatch, flip, shift_left, shift_right, bit_and, bit_or, bit_xor, add, select>(
            instruction, registers, count);
    }
}

std::size_t find_true_vectors(const Word* truths, std::size_t count, Word* places) {
    const Lanes d;
    const std::size_t lanes = hn::Lanes(d);
    const auto stride = hn::Set(d, lanes);
    auto place = hn::Iota(d, 0);
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; i += lanes) {
        const auto chosen = hn::MaskFromVec(hn::LoadU(d, truths + i));
        hn::StoreU(hn::Compress(place, chosen), d, places + found);
        found += hn::CountTrue(d, i + lanes <= count ? chosen : hn::And(chosen, hn::FirstN(d, count - i)));
        place = hn::Add(place, stride);
    }
    return found;
}

}  // namespace lockstep::explore::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::explore {

HWY_EXPORT(execute_vectors);
HWY_EXPORT(find_true_vectors);

void execute(const Program& program, Word* const* registers, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(execute_vectors)(program, registers, count);
}

std::size_t find_true(const Word* truths, std::size_t count, Word* places) {
    return HWY_DYNAMIC_DISPATCH(find_true_vectors)(truths, count, places);
}

}  // namespace lockstep::explore
#endif
