#include "rules/machine/assembler.hpp"

#include <utility>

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

Code Assembler::finish() {
    for (Instruction& instruction : code.instructions) {
        instruction.otherwise = addresses_[instruction.otherwise];
        for (std::uint32_t i = 0; instruction.op == Op::by_symbol && i < instruction.count; ++i) {
            code.operands[instruction.c + i] = addresses_[code.operands[instruction.c + i]];
        }
    }
    for (auto& index : code.indexes) {
        for (auto& [key, target] : index) {
            target = addresses_[target];
        }
    }
    return std::move(code);
}

}  // namespace lockstep::rules::machine
