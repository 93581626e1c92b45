#include "rules/machine/assembler.hpp"

namespace lockstep::rules::machine {

Label Assembler::label() {
    addresses_.push_back(0);
    return static_cast<Label>(addresses_.size() - 1);
}

Label Assembler::here() {
    const Label fresh = label();
    place(fresh);
    return fresh;
}

void Assembler::emit(const Instruction& instruction) {
    code.instructions.push_back(instruction);
    code.origins.push_back(origin);
}

void Assembler::emit(Op op, std::uint32_t a, std::uint32_t b, std::span<const std::uint32_t> operands,
                     Label otherwise) {
    emit({op, a, b, static_cast<std::uint32_t>(code.operands.size()), static_cast<std::uint32_t>(operands.size()),
          otherwise});
    code.operands.insert(code.operands.end(), operands.begin(), operands.end());
}

void Assembler::link() {
    for (; linked_ < code.instructions.size(); ++linked_) {
        Instruction& instruction = code.instructions[linked_];
        instruction.otherwise = addresses_[instruction.otherwise];
        for (std::uint32_t i = 0; instruction.op == Op::by_symbol && i < instruction.count; ++i) {
            code.operands[instruction.c + i] = addresses_[code.operands[instruction.c + i]];
        }
        if (instruction.op == Op::by_constant) {
            for (auto& [key, target] : code.indexes[instruction.b]) {
                target = addresses_[target];
            }
        }
    }
    addresses_.resize(1);
}

}  // namespace lockstep::rules::machine
