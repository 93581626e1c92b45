#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "rules/program.hpp"
#include "rules/terms.hpp"

namespace lockstep::rules::machine {

/// A place in the frame of a call, which starts with the inputs.
using Register = std::uint32_t;

/// A place in `Code::instructions`.
using Address = std::uint32_t;

/// A goal hands over all its answers at once, so backtracking needs no stack: what fails goes to `otherwise`, which is
/// the loop of the last premise that has several solutions, or else the next clause.
///
/// `a`, `b` and `c` are registers unless said otherwise, and "the operands" are `count` of `Code::operands` from `c`
/// on.
enum class Op : std::uint8_t {
    constant,  // a = the term b
    move,      // a = b
    jump,

    // Tests
    is,            // a is the term b
    is_not,        // the opposite
    same,          // a is b
    different,     // the opposite
    less,          // a < b
    not_less,      // the opposite
    unpack,        // a has the symbol b; the `count` children of a go to c and after
    by_symbol,     // to entry (symbol of a) - b of the `count` addresses in `Code::operands` from c on
    by_constant,   // to the address that `Code::indexes[b]` has for a
    next_element,  // the list in b loses its first element to a
    next_answer,   // the answers in b have a row at the cell in b + 1, which goes to a and after, `count` cells

    // Values, each into a
    make,     // the symbol b with the operands
    add,      // b + c
    lookup,   // in the map b, the key c
    get,      // in the map b, the key that is the term c; `count` is the cell where it was last found
    has,      // the same, for whether it is there
    change,   // unless a is there, the map b changed by the operands: each a key, a register, and a cell as for `get`
    builtin,  // the `Builtin` b of the operands
    format,   // the same for a text, remembered in memo number b
    call,     // the function b of the operands
    derive,   // the answers of the relation b to the operands; a + 1 = 0
    settle,   // the answers in a must be final
    order,    // the answers in a, of `count` cells, in the order of terms

    // Results
    open_pile,   // a = the height of the pile
    pile,        // the operands go on the pile
    close_list,  // a = the list of what is on the pile above a
    close_map,   // the same for keys and values
    give,        // the function returns a
    answer,      // the operands are an answer
    finish,      // the relation returns its answers
    stuck,       // no equation applies
    halt,
};

struct Instruction {
    Op op = Op::jump;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    mutable std::uint32_t count = 0;
    Address otherwise = 0;
};

/// Where an instruction comes from.
struct Origin {
    const Clause* clause = nullptr;
    const Location* location = nullptr;
};

struct Procedure {
    Address entry = 0;
    std::uint32_t registers = 0;
};

struct Code {
    std::vector<Instruction> instructions;
    std::vector<Origin> origins;  // for each instruction
    std::vector<std::uint32_t> operands;
    std::vector<absl::flat_hash_map<Term, Address>> indexes;
    std::vector<std::uint32_t> formats;  // how many operands each has
};

}  // namespace lockstep::rules::machine
