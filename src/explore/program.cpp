#include "explore/program.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "explore/vector_target.hpp"

// Highway compiles the part below once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "explore/program.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::explore::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::ScalableTag<Word>;

/// For each byte, the places of its set bits.
alignas(64) constexpr auto set_bits = [] {
    std::array<std::array<std::uint32_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1) {
            table[byte][i++] = std::countr_zero(rest);
        }
    }
    return table;
}();

HWY_INLINE hn::Vec<Lanes> rotated(hn::Vec<Lanes> v, int distance) {
    return hn::Or(hn::ShiftLeftSame(v, distance), hn::ShiftRightSame(v, -distance & 63));
}

template <Opcode Op>
HWY_INLINE void apply(const Instruction& instruction, Word* const* registers, std::size_t count) {
    const Lanes d;
    const Word* const a = registers[instruction.a];
    const Word* const b = registers[instruction.b];
    const Word* const c = registers[instruction.c];
    Word* const result = registers[instruction.result];
    const auto x = hn::Set(d, instruction.x);
    const auto y = hn::Set(d, instruction.y);
    const auto distance = static_cast<int>(instruction.y);
#pragma GCC unroll 2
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
        } else if constexpr (Op == Opcode::rotate) {
            v = rotated(v, distance);
        } else if constexpr (Op == Opcode::insert) {
            v = hn::Or(hn::AndNot(x, v), hn::And(x, rotated(hn::LoadU(d, b + i), distance)));
        } else if constexpr (Op == Opcode::bit_and) {
            v = hn::And(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::bit_or) {
            v = hn::Or(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::bit_xor) {
            v = hn::Xor(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::add) {
            v = hn::Add(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::subtract) {
            v = hn::Sub(v, hn::LoadU(d, b + i));
        } else if constexpr (Op == Opcode::less) {
            const hn::RebindToSigned<Lanes> s;
            v = hn::BitCast(d, hn::VecFromMask(s, hn::Lt(hn::BitCast(s, v), hn::BitCast(s, hn::LoadU(d, b + i)))));
        } else if constexpr (Op == Opcode::select) {
            v = hn::IfVecThenElse(v, hn::LoadU(d, b + i), hn::LoadU(d, c + i));
        }
        hn::StoreU(v, d, result + i);
    }
}

/// Few processors have these for vectors of words.
void apply_to_words(const Instruction& instruction, Word* const* registers, std::size_t count) {
    const Word* const a = registers[instruction.a];
    const Word* const b = registers[instruction.b];
    Word* const result = registers[instruction.result];
    for (std::size_t i = 0; i < count; ++i) {
        result[i] = calculate(instruction.op, a[i], b[i]);
    }
}

using Eight = hn::CappedTag<Word, 8>;

/// By table, since Highway's `Compress` copies a table of its own on every call when built with g++ 12.
template <class Test>
HWY_INLINE std::size_t find_where(const Test& test, std::size_t count, std::uint32_t* places) {
    const Eight words;
    const hn::CappedTag<std::uint32_t, 8> numbers;
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; i += 8) {
        unsigned chosen = 0;
        for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(words)) {
            std::uint8_t bits[8];
            hn::StoreMaskBits(words, test(i + lane), bits);
            chosen |= unsigned{bits[0]} << lane;
        }
        if (count - i < 8) [[unlikely]] {
            chosen &= (1U << (count - i)) - 1;
        }
        for (std::size_t lane = 0; lane < 8; lane += hn::Lanes(numbers)) {
            const auto within = hn::LoadU(numbers, set_bits[chosen].data() + lane);
            hn::StoreU(hn::Add(within, hn::Set(numbers, i)), numbers, places + found + lane);
        }
        found += std::popcount(chosen);
    }
    return found;
}

template <std::size_t Count>
std::size_t find_all(std::span<const Match> given, const Word* columns, std::size_t stride, std::size_t count,
                     std::uint32_t* places) {
    std::array<Match, Count> matches;
    std::copy_n(given.begin(), Count, matches.begin());
    const auto test = [matches, columns, stride](std::size_t i) HWY_ATTR {
        const Eight d;
        auto wrong = hn::Zero(d);
#pragma GCC unroll 3
        for (const Match& match : matches) {
            const auto bits = hn::And(hn::LoadU(d, columns + match.word * stride + i), hn::Set(d, match.bits));
            wrong = hn::Or(wrong, hn::Xor(bits, hn::Set(d, match.wanted)));
        }
        return hn::Eq(wrong, hn::Zero(d));
    };
    return find_where(test, count, places);
}

template <Opcode... Ops>
HWY_INLINE void dispatch(const Instruction& instruction, Word* const* registers, std::size_t count) {
    ((instruction.op == Ops ? apply<Ops>(instruction, registers, count) : void()), ...);
}

}  // namespace

void execute_vectors(std::span<const Instruction> code, Word* const* registers, std::size_t count) {
    using enum Opcode;
    for (const Instruction& instruction : code) {
        if (instruction.op >= multiply && instruction.op <= modulo) {
            apply_to_words(instruction, registers, count);
        }
        dispatch<constant, mask, match, mismatch, flip, rotate, insert, bit_and, bit_or, bit_xor, add, subtract, less,
                 select>(instruction, registers, count);
    }
}

std::size_t find_true_vectors(const Word* truths, std::size_t count, std::uint32_t* places) {
    return find_where([truths](std::size_t i) HWY_ATTR { return hn::MaskFromVec(hn::LoadU(Eight(), truths + i)); },
                      count, places);
}

std::size_t find_matching_vectors(std::span<const Match> matches, const Word* columns, std::size_t stride,
                                  std::size_t count, std::uint32_t* places) {
    const auto find = matches.size() == 1 ? find_all<1> : matches.size() == 2 ? find_all<2> : find_all<3>;
    return find(matches, columns, stride, count, places);
}

}  // namespace lockstep::explore::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::explore {

void execute(std::span<const Instruction> code, Word* const* registers, std::size_t count) {
    LOCKSTEP_VECTORISED(execute_vectors)(code, registers, count);
}

std::size_t find_true(const Word* truths, std::size_t count, std::uint32_t* places) {
    return LOCKSTEP_VECTORISED(find_true_vectors)(truths, count, places);
}

std::vector<Match> as_matches(const Program& program) {
    std::vector<Match> matches;
    for (const Instruction& instruction : program.code) {
        const bool tests_input = instruction.op == Opcode::match && instruction.a < program.inputs.size();
        if (tests_input && matches.size() < 3) {
            matches.push_back({program.inputs[instruction.a], instruction.x, instruction.y});
        } else if (instruction.op != Opcode::bit_and ||
                   std::min(instruction.a, instruction.b) < program.inputs.size()) {
            return {};
        }
    }
    return matches;
}

std::size_t find_matching(std::span<const Match> matches, const Word* columns, std::size_t stride, std::size_t count,
                          std::uint32_t* places) {
    return LOCKSTEP_VECTORISED(find_matching_vectors)(matches, columns, stride, count, places);
}

}  // namespace lockstep::explore
#endif
