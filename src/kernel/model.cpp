#include "kernel/model.hpp"

#include <algorithm>

namespace lockstep::kernel {
namespace {

std::size_t most_emitted(const Block& block) {
    std::size_t count = 0;
    for (const Statement& statement : block) {
        if (const auto* branch = std::get_if<If>(&statement)) {
            count += std::max(most_emitted(branch->then_block), most_emitted(branch->else_block));
        } else if (std::holds_alternative<Emit>(statement)) {
            ++count;
        }
    }
    return count;
}

}  // namespace

std::size_t most_pending(const Model& model) {
    std::size_t most = 0;
    for (const Command& command : model.commands) {
        most = std::max(most, most_emitted(command.body));
    }
    return most;
}

LabelNumbers::LabelNumbers(const Model& model) : first_(model.actions.size()) {
    const auto add_actions = [&](bool outputs) {
        std::vector<std::string> arguments;
        for (std::size_t i = 0; i < model.actions.size(); ++i) {
            if ((model.actions[i].direction == lts::Direction::output) == outputs) {
                first_[i] = alphabet_.size();
                add(model.actions[i], arguments);
            }
        }
    };
    add_actions(true);
    outputs_ = alphabet_.size();
    add_actions(false);
}

void LabelNumbers::add(const Action& action, std::vector<std::string>& arguments) {
    if (arguments.size() == action.parameters.size()) {
        alphabet_.add({lts::spell_label(action.name, arguments), action.direction});
        return;
    }
    const data::Type& type = *action.parameters[arguments.size()];
    for (data::Value value = type.low; value <= type.high; ++value) {
        arguments.push_back(type.spell(value));
        add(action, arguments);
        arguments.pop_back();
    }
}

lts::Signature signature_of(const Model& model, std::size_t bits) {
    lts::Signature signature{.bits = bits, .labels = LabelNumbers(model).alphabet(), .variables = model.variables};
    for (const Command& command : model.commands) {
        signature.rules.push_back({model.actions[command.action].name, command.location});
    }
    return signature;
}

}  // namespace lockstep::kernel
