#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rules/machine/code.hpp"

namespace lockstep::rules::machine {

/// An address that may not be known yet.
using Label = std::uint32_t;

/// Writes instructions whose addresses are labels, and then puts the addresses in.
class Assembler {
  public:
    Label label();
    void place(Label label) { addresses_[label] = static_cast<Address>(code.instructions.size()); }
    Label here();

    void emit(const Instruction& instruction);
    void emit(Op op, std::uint32_t a, std::uint32_t b, std::span<const std::uint32_t> operands, Label otherwise = 0);
    void jump(Label target) { emit({.op = Op::jump, .otherwise = target}); }

    /// Of the instructions since the last call. Their labels end with it.
    void link();

    Code code;
    Origin origin;  // of the instructions to come

  private:
    std::vector<Address> addresses_{0};
    std::size_t linked_ = 0;
};

}  // namespace lockstep::rules::machine
