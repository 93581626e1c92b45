#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "kernel/optimise.hpp"

namespace lockstep::kernel {
namespace {

using data::Expr;
using data::Op;
using data::Value;
using Known = std::optional<Value>;

/// Takes all hidden variables to be constant, and gives that up for each that a command could then change.
class ConstantFinder {
  public:
    explicit ConstantFinder(const Model& model) : model_(model), is_constant_(model.variables.size()) {
        std::fill(is_constant_.end() - model.hidden, is_constant_.end(), true);
        if (model.traits.error) {
            is_constant_[*model.traits.error] = true;
        }
        while (std::exchange(has_changed_, false)) {
            for (const Command& command : model.commands) {
                locals_.assign(command.locals.size(), std::nullopt);
                std::ranges::for_each(command.prelude, [&](const Let& let) { locals_[let.local] = value(let.value); });
                if (value(command.guard) != 0) {
                    run(command.body);
                }
            }
        }
    }

    Known of(std::size_t variable) const {
        return is_constant_[variable] ? Known(model_.initial[variable]) : std::nullopt;
    }

  private:
    Known value(const Expr& expr) const {
        checkpoint();
        if (expr.operands.empty()) {
            return expr.op == Op::constant ? expr.value : expr.op == Op::local ? locals_[expr.value] : of(expr.value);
        }
        std::vector<Known> parts(expr.operands.size());
        std::ranges::transform(expr.operands, parts.begin(), [&](const Expr& operand) { return value(operand); });
        if (expr.op == Op::conditional) {
            return parts[0] ? parts[*parts[0] != 0 ? 1 : 2] : parts[1] == parts[2] ? parts[1] : std::nullopt;
        }
        const Value deciding = expr.op == Op::disjunction ? 1 : 0;
        if ((expr.op == Op::conjunction || expr.op == Op::disjunction) &&
            std::ranges::count(parts, Known(deciding)) > 0) {
            return deciding;
        }
        if (std::ranges::count(parts, Known()) > 0) {
            return std::nullopt;
        }
        Expr worked_out{.op = expr.op, .operands = std::vector<Expr>(parts.size())};
        std::ranges::transform(parts, worked_out.operands.begin(),
                               [](Known part) { return Expr{.op = Op::constant, .value = *part}; });
        return data::evaluate(worked_out, {});
    }

    void give_up(std::size_t variable) {
        has_changed_ = has_changed_ || is_constant_[variable];
        is_constant_[variable] = false;
    }

    void run(const Block& block) {
        for (const Statement& statement : block) {
            if (const auto* let = std::get_if<Let>(&statement)) {
                locals_[let->local] = value(let->value);
            } else if (const auto* assign = std::get_if<Assign>(&statement)) {
                if (is_constant_[assign->variable] && value(assign->value) != of(assign->variable)) {
                    give_up(assign->variable);
                }
            } else if (const auto* branch = std::get_if<If>(&statement)) {
                const Known holds = value(branch->condition);
                for (const Value side : {1, 0}) {
                    if (holds.value_or(side) == side) {
                        run(side != 0 ? branch->then_block : branch->else_block);
                    }
                }
            } else if (std::holds_alternative<Fail>(statement)) {
                give_up(model_.traits.error.value());
            }
        }
    }

    const Model& model_;
    std::vector<bool> is_constant_;
    std::vector<Known> locals_;
    bool has_changed_ = true;
};

void renumber(Expr& expr, std::span<const std::size_t> numbers) {
    expr.value = expr.op == Op::variable ? static_cast<Value>(numbers[expr.value]) : expr.value;
    std::ranges::for_each(expr.operands, [&](Expr& operand) { renumber(operand, numbers); });
}

}  // namespace

void remove_constants(Model& model) {
    const ConstantFinder finder(model);
    std::vector<Known> known(model.variables.size());
    for (std::size_t i = 0; i < known.size(); ++i) {
        known[i] = finder.of(i);
    }
    for (Command& command : model.commands) {
        optimise(command, [&](std::size_t variable) { return known[variable]; });
    }
    std::erase_if(model.commands, [](const Command& command) { return data::is_false(command.guard); });

    const std::size_t visible = known.size() - model.hidden;
    std::vector<std::size_t> numbers(known.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (i < visible || !known[i]) {
            model.variables[count] = data::Variable(model.variables[i]);
            model.initial[count] = model.initial[i];
            numbers[i] = count++;
        }
    }
    model.variables.resize(count);
    model.initial.resize(count);
    model.hidden = count - visible;
    bool can_fail = false;
    for (Command& command : model.commands) {
        renumber(command.guard, numbers);
        std::ranges::for_each(command.prelude, [&](Let& let) { renumber(let.value, numbers); });
        for_each_statement(command.body, [&](Statement& statement) {
            std::ranges::for_each(expressions_of(statement), [&](Expr& expr) { renumber(expr, numbers); });
            can_fail = can_fail || std::holds_alternative<Fail>(statement);
            if (auto* assign = std::get_if<Assign>(&statement)) {
                assign->variable = numbers[assign->variable];
            }
        });
    }
    if (model.traits.error && !can_fail) {
        model.traits.error.reset();
        model.actions.pop_back();
    }
}

}  // namespace lockstep::kernel
