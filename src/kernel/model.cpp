#include "kernel/model.hpp"

#include <algorithm>

#include "base/budget.hpp"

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

std::size_t error_action(const Model& model) {
    return std::ranges::find(model.actions, lts::error_label, &Action::name) - model.actions.begin();
}

std::span<data::Expr> expressions_of(Statement& statement) {
    if (auto* assign = std::get_if<Assign>(&statement)) {
        return {&assign->value, 1};
    }
    if (auto* let = std::get_if<Let>(&statement)) {
        return {&let->value, 1};
    }
    if (auto* branch = std::get_if<If>(&statement)) {
        return {&branch->condition, 1};
    }
    if (auto* choose = std::get_if<Choose>(&statement)) {
        return choose->options;
    }
    auto* emit = std::get_if<Emit>(&statement);
    return emit != nullptr ? std::span(emit->arguments) : std::span<data::Expr>();
}

std::span<const data::Expr> expressions_of(const Statement& statement) {
    return expressions_of(const_cast<Statement&>(statement));
}

std::size_t most_pending(const Model& model) {
    std::size_t most = std::max<std::size_t>(model.initial_outputs.size(), model.traits.error ? 1 : 0);
    for (const Command& command : model.commands) {
        most = std::max(most, std::min(most_emitted(command.body), model.output_limit));
    }
    return most;
}

LabelNumbers::LabelNumbers(const Model& model) : actions_(model.actions), first_(model.actions.size()) {
    for (const bool outputs : {true, false}) {
        outputs_ = alphabet_.size();
        for (std::size_t i = 0; i < actions_.size(); ++i) {
            const Action& action = actions_[i];
            if ((action.direction == lts::Direction::output) != outputs) {
                continue;
            }
            first_[i] = alphabet_.size();
            std::vector<std::string> spelled(action.parameters.size());
            for (const data::Cells& arguments : data::all_tuples(action.parameters)) {
                checkpoint();
                std::ranges::transform(action.parameters, arguments, spelled.begin(),
                                       [](const data::TypePtr& type, data::Value value) { return type->spell(value); });
                alphabet_.add({lts::spell_label(action.name, spelled), action.direction});
            }
        }
    }
}

lts::LabelId LabelNumbers::of(std::size_t action, std::span<const data::Value> arguments) const {
    std::size_t number = 0;
    for (std::size_t i = 0; const data::TypePtr& type : actions_[action].parameters) {
        number = number * type->size() + (arguments[i++] - type->low);
    }
    return first_[action] + number;
}

lts::Signature signature_of(const Model& model, std::size_t bits) {
    lts::Signature signature{.bits = bits,
                             .labels = LabelNumbers(model).alphabet(),
                             .variables = {model.variables.begin(), model.variables.end() - model.hidden},
                             .marks = model.marks,
                             .traits = model.traits};
    for (const Command& command : model.commands) {
        signature.rules.push_back({model.actions[command.action].name, command.location});
    }
    return signature;
}

}  // namespace lockstep::kernel
