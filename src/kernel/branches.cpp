#include "kernel/branches.hpp"

#include <algorithm>

namespace lockstep::kernel {
namespace {

std::size_t distance_to(bool wanted, const data::Expr& condition, std::span<const data::Value> values) {
    using data::Op;
    if (condition.op == Op::negation) {
        return distance_to(!wanted, condition.operands.front(), values);
    }
    if (condition.op != Op::conjunction && condition.op != Op::disjunction) {
        return (data::evaluate(condition, values) != 0) == wanted ? 0 : 1;
    }
    const bool needs_all = (condition.op == Op::conjunction) == wanted;
    std::size_t total = needs_all ? 0 : SIZE_MAX;
    for (const data::Expr& operand : condition.operands) {
        const std::size_t distance = distance_to(wanted, operand, values);
        total = needs_all ? total + distance : std::min(total, distance);
    }
    return total;
}

}  // namespace

Branches::Branches(const Model& model) : model_(model) {
    for (std::size_t command = 0; command < model.commands.size(); ++command) {
        all_.push_back({command});
        parents_.push_back(command);
    }
    for (std::size_t command = 0; command < model.commands.size(); ++command) {
        add(model.commands[command].body, command);
    }
}

void Branches::add(const Block& block, std::size_t parent) {
    for (const Statement& statement : block) {
        if (const auto* choice = std::get_if<If>(&statement)) {
            const std::size_t first = numbers_[choice] = all_.size();
            for (const bool is_else : {false, true}) {
                all_.push_back({all_[parent].command, choice, is_else});
                parents_.push_back(parent);
            }
            add(choice->then_block, first);
            add(choice->else_block, first + 1);
        }
    }
}

template <class Choose>
void Branches::run(const Block& block, std::vector<data::Value>& values, const Choose& choose) const {
    for (const Statement& statement : block) {
        if (const auto* assign = std::get_if<Assign>(&statement)) {
            values[assign->variable] = data::evaluate(assign->value, values);
        } else if (const auto* choice = std::get_if<If>(&statement)) {
            run(choose(*choice, numbers_.at(choice)) ? choice->then_block : choice->else_block, values, choose);
        }
    }
}

std::vector<std::size_t> Branches::taken(std::size_t command, std::vector<data::Value> values) const {
    std::vector<std::size_t> taken{command};
    run(model_.commands[command].body, values, [&](const If& choice, std::size_t first) {
        const bool holds = data::evaluate(choice.condition, values) != 0;
        taken.push_back(holds ? first : first + 1);
        return holds;
    });
    return taken;
}

std::size_t Branches::distance(std::size_t branch, std::vector<data::Value> values) const {
    const Command& command = model_.commands[all_[branch].command];
    std::size_t distance = distance_to(true, command.guard, values);
    run(command.body, values, [&](const If& choice, std::size_t) {
        for (std::size_t outer = branch; all_[outer].choice != nullptr; outer = parents_[outer]) {
            if (all_[outer].choice == &choice) {
                distance += distance_to(!all_[outer].is_else, choice.condition, values);
                return !all_[outer].is_else;
            }
        }
        return data::evaluate(choice.condition, values) != 0;
    });
    return distance;
}

}  // namespace lockstep::kernel
