#include <array>
#include <utility>

#include "explore/circuit.hpp"

namespace lockstep::explore {
namespace {

using Node = Circuit::Node;

std::span<Node Instruction::* const> operands_of(Opcode op) {
    static constexpr std::array operands{&Instruction::a, &Instruction::b, &Instruction::c};
    const std::size_t count = op == Opcode::select ? 3 : op >= Opcode::insert ? 2 : op >= Opcode::mask ? 1 : 0;
    return std::span(operands).first(count);
}

/// The nodes that `outputs` need, operands first, and in `uses` how often each is needed.
/// Depth first, so that few results are alive at a time; with its own stack, since a long body is a deep term.
std::vector<Node> needed(const std::vector<Instruction>& gates, std::span<const Node> outputs,
                         std::vector<std::uint32_t>& uses) {
    std::vector<Node> order;
    std::vector<std::pair<Node, std::size_t>> path;
    const auto use = [&](Node node) {
        if (uses[node]++ == 0) {
            path.emplace_back(node, 0);
        }
    };
    for (const Node output : outputs) {
        use(output);
        while (!path.empty()) {
            const Instruction& gate = gates[path.back().first];
            if (const std::size_t next = path.back().second++; next < operands_of(gate.op).size()) {
                use(gate.*operands_of(gate.op)[next]);
            } else {
                order.push_back(path.back().first);
                path.pop_back();
            }
        }
    }
    return order;
}

}  // namespace

Program Circuit::schedule(std::span<const Node> outputs) const {
    std::vector<std::uint32_t> uses(gates_.size());
    const std::vector<Node> order = needed(gates_, outputs, uses);

    Program program;
    std::vector<std::uint32_t> register_of(gates_.size());
    for (const Node node : order) {
        if (gates_[node].op == Opcode::input) {
            register_of[node] = program.registers++;
            program.inputs.push_back(gates_[node].x);
        }
    }
    std::vector<std::uint32_t> vacant;
    for (const Node node : order) {
        Instruction instruction = gates_[node];
        if (instruction.op == Opcode::input) {
            continue;
        }
        for (const auto operand : operands_of(instruction.op)) {
            const Node used = std::exchange(instruction.*operand, register_of[instruction.*operand]);
            if (--uses[used] == 0 && gates_[used].op != Opcode::input) {
                vacant.push_back(register_of[used]);
            }
        }
        if (vacant.empty()) {
            vacant.push_back(program.registers++);
        }
        instruction.result = register_of[node] = vacant.back();
        vacant.pop_back();
        if (instruction.op == Opcode::fork) {
            program.forks.push_back(program.code.size());
        }
        program.code.push_back(instruction);
    }
    for (const Node output : outputs) {
        program.outputs.push_back(register_of[output]);
    }
    return program;
}

}  // namespace lockstep::explore
