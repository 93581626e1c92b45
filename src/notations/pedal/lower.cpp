#include "notations/pedal/lower.hpp"

#include "base/budget.hpp"
#include "notations/pedal/vocabulary.hpp"

namespace lockstep::pedal {
namespace {

kernel::Block lower_statements(const std::vector<Statement>& statements) {
    kernel::Block block;
    block.reserve(statements.size() + 1);
    for (const Statement& statement : statements) {
        checkpoint();
        if (statement.kind == Statement::Kind::assignment) {
            block.emplace_back(kernel::Assign{static_cast<std::size_t>(statement.target.value), statement.value});
        } else {
            block.emplace_back(kernel::If{statement.value, lower_statements(statement.then_branch),
                                          lower_statements(statement.else_branch)});
        }
    }
    return block;
}

}  // namespace

kernel::Model lower(const Syntax& syntax) {
    kernel::Model model{.variables = variables_of(syntax)};

    model.initial.resize(model.variables.size());  // Standby and NONE are the first values of their types
    for (const Statement& statement : syntax.init) {
        model.initial[statement.target.value] = data::evaluate(statement.value, model.initial);
    }

    model.actions.push_back({std::string(output_action), lts::Direction::output, {xray_type(), plane_type()}});
    const std::size_t count = model.variables.size();
    const kernel::Emit answer{
        0, {data::reference(model.variables, count - 2), data::reference(model.variables, count - 1)}};

    for (const Rule& rule : syntax.rules) {
        model.commands.push_back({model.actions.size(), rule.action.location, rule.guard, lower_statements(rule.body)});
        model.commands.back().body.emplace_back(answer);
        model.actions.push_back({rule.action.text, lts::Direction::input, {}});
    }
    return model;
}

}  // namespace lockstep::pedal
