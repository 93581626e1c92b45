#include "notations/machine/lower/labels.hpp"

#include "data/terms.hpp"

namespace lockstep::machine::lowering {

Input input_of(const Context& context, EventId event, Coder& coder) {
    const Event& declared = context.chart.events[event];
    const kernel::Action& action = context.model.actions[context.vocabulary.action_of.at(event)];
    Input input{declared.indices};
    for (const data::TypePtr& type : declared.data) {
        const Expr given = input.arguments.emplace_back(coder.parameter(action.parameters[input.arguments.size()]));
        Flat cells{given};
        for (data::Value number = 0; const data::Cells& value : type->is_scalar()
                                                                    ? std::vector<data::Cells>()
                                                                    : data::all_values(type, given.type->size())) {
            Flat next = data::flat_constant(type, value);
            for (std::size_t i = 0; i < next.size() && number > 0; ++i) {
                next[i] =
                    coder.define(data::choice(data::equals(given, number), std::move(next[i]), std::move(cells[i])));
            }
            cells = std::move(next);
            ++number;
        }
        std::ranges::move(cells, std::back_inserter(input.data));
    }
    return input;
}

kernel::Emit output_of(const Context& context, EventId event, const Flat& data, Coder& coder) {
    const Event& declared = context.chart.events[event];
    kernel::Emit emit{context.vocabulary.action_of.at(event), declared.indices};
    auto next = data.begin();
    for (const data::TypePtr& type : declared.data) {
        const Flat cells(next, next + type->width());
        next += type->width();
        const data::TypePtr& scalar = context.model.actions[emit.action].parameters[emit.arguments.size()];
        Expr& argument = emit.arguments.emplace_back(type->is_scalar() ? cells.front() : data::constant(scalar, 0));
        for (data::Value number = 0; const data::Cells& value : type->is_scalar()
                                                                    ? std::vector<data::Cells>()
                                                                    : data::all_values(type, scalar->size())) {
            argument = coder.hold(data::choice(data::equal_cells(cells, data::flat_constant(type, value)),
                                               data::constant(scalar, number++), argument));
        }
    }
    return emit;
}

}  // namespace lockstep::machine::lowering
