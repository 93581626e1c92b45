#include "explore/layout.hpp"

#include <bit>

namespace lockstep::explore {

Layout::Layout(const kernel::Model& model) {
    const std::size_t outputs = kernel::LabelNumbers(model).outputs();
    for (std::size_t i = kernel::most_pending(model); i > 0; --i) {
        pending.push_back(place(outputs));
    }
    std::vector<bool> is_assigned(model.variables.size());
    for (const kernel::Command& command : model.commands) {
        kernel::for_each_statement(command.body, [&](const kernel::Statement& statement) {
            if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
                is_assigned[assign->variable] = true;
            }
        });
    }
    for (std::size_t i = 0; i < model.variables.size(); ++i) {
        const data::Type& type = *model.variables[i].type;
        const bool varies = is_assigned[i] || model.traits.error == i;
        variables.push_back(varies ? place(type.size() - 1) : Field());
        bases.push_back(varies ? type.low : model.initial[i]);
    }
}

lts::State Layout::pack(std::span<const data::Value> values, std::span<const lts::LabelId> outputs) const {
    lts::State state(width());
    for (std::size_t i = 0; i < values.size(); ++i) {
        state[variables[i].word] |= static_cast<Word>(values[i] - bases[i]) << variables[i].shift;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        state[pending[i].word] |= Word{outputs[i] + 1} << pending[i].shift;
    }
    return state;
}

std::vector<data::Value> Layout::unpack(lts::StateView state, std::size_t count) const {
    std::vector<data::Value> all(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Field& field = variables[i];
        all[i] = bases[i] + static_cast<data::Value>((state[field.word] >> field.shift) & field.ones);
    }
    return all;
}

Field Layout::place(Word highest) {
    const unsigned size = std::bit_width(highest | 1);
    if (bits % 64 + size > 64) {
        bits += 64 - bits % 64;
    }
    const Field field{bits / 64, static_cast<unsigned>(bits % 64), ~Word{0} >> (64 - size)};
    bits += size;
    return field;
}

}  // namespace lockstep::explore
