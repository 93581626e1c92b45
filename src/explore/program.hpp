#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lts/steps.hpp"

namespace lockstep::explore {

using lts::Word;

/// Operations on words a, b and c, with the constants x and y. A truth value is a word of all ones or all zeros.
enum class Opcode : std::uint8_t {
    input,     // word x of the state; in circuits only
    constant,  // x
    mask,      // (a & x) | y
    match,     // (a & x) == y
    mismatch,  // (a & x) != y
    flip,      // a ^ x
    rotate,    // a, rotated left by y
    fork,      // false; but where a is true the state is also run on from here with true. x tells forks apart
    insert,    // a, with the bits x taken from b rotated left by y
    bit_and,   // a & b
    bit_or,    // a | b
    bit_xor,   // a ^ b
    add,       // a + b
    subtract,  // a - b
    multiply,  // a * b
    divide,    // a / b, without signs, and with 1 in place of a b that is 0
    modulo,    // a % b, the same
    less,      // a < b, with signs
    select,    // a ? b : c
};

/// For `multiply`, `divide` and `modulo`.
inline Word calculate(Opcode op, Word a, Word b) {
    const Word divisor = b == 0 ? 1 : b;
    return op == Opcode::multiply ? a * b : op == Opcode::divide ? a / divisor : a % divisor;
}

struct Instruction {
    Opcode op = Opcode::constant;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    Word x = 0;
    Word y = 0;
    std::uint32_t result = 0;

    bool operator==(const Instruction&) const = default;
};

/// Straight-line code in which each register is a column: one word for each state of a batch.
struct Program {
    std::vector<std::size_t> inputs;  // register i starts as this word of the state, and is never written
    std::vector<Instruction> code;
    std::vector<std::uint32_t> outputs;  // the registers that hold the results
    std::vector<std::size_t> forks;      // their places in the code
    std::size_t registers = 0;
};

/// Columns are read and written in whole vectors, so each has room for this many words past its end.
constexpr std::size_t column_slack = 40;

/// Runs code without forks on the first `count` words of each register, with the best vector instructions at hand.
void execute(std::span<const Instruction> code, Word* const* registers, std::size_t count);

/// Writes the places of the true words among the first `count`, in order, and returns how many there are.
std::size_t find_true(const Word* truths, std::size_t count, std::uint32_t* places);

/// That some bits of a word have these values.
struct Match {
    std::size_t word = 0;
    Word bits = 0;
    Word wanted = 0;
};

/// Most guards are just one to three matches, which are quicker to find in one pass than to run. Empty for other
/// programs.
std::vector<Match> as_matches(const Program& program);

/// As `find_true`, for the states that have all the matches. Word i of the states starts at `columns + i * stride`.
std::size_t find_matching(std::span<const Match> matches, const Word* columns, std::size_t stride, std::size_t count,
                          std::uint32_t* places);

}  // namespace lockstep::explore
