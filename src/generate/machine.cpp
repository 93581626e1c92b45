#include "generate/machine.hpp"

#include <fmt/core.h>

#include "generate/names.hpp"

namespace lockstep::generate {
namespace {

using data::Expr;
using data::Op;
using data::operation;
using data::truth;
using logic::temporal::Formula;
using Temporal = logic::temporal::Op;

Expr is(const Expr& expr, data::Value value) { return operation(Op::equal, {expr, data::constant(expr.type, value)}); }
kernel::Assign assign(const Expr& variable, Expr value) {
    return {static_cast<std::size_t>(variable.value), std::move(value)};
}

/// The one output with which each command ends, if its arguments are variables and there is no other.
const kernel::Emit* common_answer(const kernel::Model& model) {
    const auto last_of = [](const kernel::Command& command) {
        return command.body.empty() ? nullptr : std::get_if<kernel::Emit>(&command.body.back());
    };
    const kernel::Emit* first = model.commands.empty() ? nullptr : last_of(model.commands.front());
    const auto is_same = [](const Expr& a, const Expr& b) {
        return a.op == Op::variable && b.op == a.op && a.value == b.value;
    };
    const auto ends_alike = [&](const kernel::Command& command) {
        const kernel::Emit* last = last_of(command);
        return last != nullptr && last->action == first->action &&
               std::ranges::equal(last->arguments, first->arguments, is_same);
    };
    return first != nullptr && kernel::most_pending(model) == 1 && std::ranges::all_of(model.commands, ends_alike)
               ? first
               : nullptr;
}

/// Joins the expressions for a condition's atoms as the condition does.
Expr connect(const Formula& condition, const std::function<Expr(const Formula&)>& atom) {
    const auto joined = [&](Op op) {
        std::vector<Expr> operands;
        operands.reserve(condition.operands.size());
        for (const Formula& operand : condition.operands) {
            operands.push_back(connect(operand, atom));
        }
        return operation(op, std::move(operands));
    };
    switch (condition.op) {
        case Temporal::truth:
        case Temporal::falsity:
            return truth(condition.op == Temporal::truth);
        case Temporal::negation:
            return joined(Op::negation);
        case Temporal::conjunction:
            return joined(Op::conjunction);
        case Temporal::disjunction:
            return joined(Op::disjunction);
        case Temporal::implication:
            return joined(Op::implication);
        case Temporal::equivalence:
            return joined(Op::equal);
        default:
            return atom(condition);
    }
}

}  // namespace

Machine::Machine(const kernel::Model& model) : model_(model), labels_(model), is_idle_(truth(true)) {
    if (const kernel::Emit* answer = common_answer(model)) {
        use_flag(*answer);
    } else {
        use_places(std::max<std::size_t>(1, kernel::most_pending(model)));
    }
}

Expr Machine::add_variable(std::string name, data::TypePtr type, data::Value initial) {
    model_.variables.push_back({std::move(name), std::move(type)});
    model_.initial.push_back(initial);
    return data::reference(model_.variables, model_.variables.size() - 1);
}

void Machine::use_flag(const kernel::Emit& emit) {
    const Expr flag = add_variable("answering", data::boolean_type(), 0);
    flag_ = flag.value;
    is_idle_ = operation(Op::negation, {flag});
    for (const kernel::Command& command : model_.commands) {
        steps_.push_back({command.action, {}, command.location, command.guard, command.body});
        steps_.back().body.back() = assign(flag, truth(true));
    }
    steps_.push_back({emit.action, emit.arguments, {}, flag, {assign(flag, truth(false))}});
}

/// A place holds nothing, or the number of an output's label plus one.
void Machine::use_places(std::size_t count) {
    std::vector<std::string> names{"nothing"};
    for (lts::LabelId label = 0; label < labels_.outputs(); ++label) {
        names.push_back("due " + labels()[label].text);
    }
    const data::TypePtr type = data::enumeration("Pending", std::move(names));
    for (std::size_t i = 0; i < count; ++i) {
        places_.push_back(add_variable(fmt::format("pending{}", i + 1), type, 0));
    }
    is_idle_ = is(places_.front(), 0);
    for (const kernel::Command& command : model_.commands) {
        steps_.push_back({command.action, {}, command.location, command.guard, without_emits(command.body)});
    }
    kernel::Block shift;
    for (std::size_t i = 0; i < count; ++i) {
        shift.emplace_back(assign(places_[i], i + 1 < count ? places_[i + 1] : data::constant(type, 0)));
    }
    for (std::size_t action = 0; action < model_.actions.size(); ++action) {
        const kernel::Action& declared = model_.actions[action];
        data::Value label = labels_.first_of(action);
        for (const std::vector<data::Value>& values : all_arguments(declared)) {
            std::vector<Expr> arguments(values.size());
            std::ranges::transform(declared.parameters, values, arguments.begin(), data::constant);
            if (declared.direction == lts::Direction::output) {
                steps_.push_back({action, std::move(arguments), {}, is(places_.front(), ++label), shift});
            }
        }
    }
}

kernel::Block Machine::without_emits(const kernel::Block& block) const {
    kernel::Block result;
    for (const kernel::Statement& statement : block) {
        if (const auto* choice = std::get_if<kernel::If>(&statement)) {
            result.emplace_back(
                kernel::If{choice->condition, without_emits(choice->then_block), without_emits(choice->else_block)});
        } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
            for (const Variant& variant : variants({emit->action, emit->arguments})) {
                const Expr due = data::constant(places_.front().type, variant.label + 1);
                kernel::Block store{assign(places_.back(), due)};
                for (std::size_t i = places_.size() - 1; i-- > 0;) {
                    store = {kernel::If{is(places_[i], 0), {assign(places_[i], due)}, std::move(store)}};
                }
                result.emplace_back(kernel::If{variant.condition, std::move(store), {}});
            }
        } else {
            result.push_back(statement);
        }
    }
    return result;
}

bool Machine::is_input(const Step& step) const {
    return step.action && model_.actions[*step.action].direction != lts::Direction::output;
}

Expr Machine::whole_guard(const Step& step) const {
    return is_input(step) ? operation(Op::conjunction, {is_idle_, step.guard}) : step.guard;
}

std::vector<Machine::Variant> Machine::variants(const Step& step) const {
    if (!step.action) {
        return {};
    }
    std::vector<Variant> all;
    lts::LabelId label = labels_.first_of(*step.action);
    for (const std::vector<data::Value>& values : all_arguments(model_.actions[*step.action])) {
        std::vector<Expr> tests;
        bool is_possible = true;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (step.arguments[i].op != Op::constant) {
                tests.push_back(is(step.arguments[i], values[i]));
            } else if (step.arguments[i].value != values[i]) {
                is_possible = false;
            }
        }
        if (is_possible) {
            all.push_back({label, values, operation(Op::conjunction, std::move(tests))});
        }
        ++label;
    }
    return all;
}

Expr Machine::is_deadlocked() const {
    std::vector<Expr> tests{is_idle_};
    for (const kernel::Command& command : model_.commands) {
        tests.push_back(operation(Op::negation, {command.guard}));
    }
    return operation(Op::conjunction, std::move(tests));
}

std::vector<data::Value> Machine::values_for(std::span<const lts::LabelId> pending) const {
    std::vector<data::Value> values(flag_ ? 1 : places_.size());
    std::ranges::transform(pending, values.begin(), [&](lts::LabelId label) { return flag_ ? 1 : label + 1; });
    return values;
}

void Machine::stay_in_deadlocks() {
    if (steps_.empty() || steps_.back().action) {
        steps_.push_back({.guard = is_deadlocked()});
    }
}

Expr Machine::has_label(const Step& step, const Formula& actions) const {
    const std::vector<Variant> all = variants(step);
    std::vector<Expr> matches;
    for (const Variant& variant : all) {
        const auto matches_label = [&](const Formula& atom) {
            return truth(atom.action.matches(labels()[variant.label]));
        };
        if (data::evaluate(connect(actions, matches_label), {}) != 0) {
            matches.push_back(variant.condition);
        }
    }
    return !all.empty() && matches.size() == all.size() ? truth(true) : operation(Op::disjunction, std::move(matches));
}

Expr Machine::observe(const Formula& condition) {
    return connect(condition, [&](const Formula& atom) {
        if (atom.op == Temporal::state) {
            return atom.expr;
        }
        if (atom.op == Temporal::deadlock || atom.op == Temporal::busy) {
            return atom.op == Temporal::deadlock ? is_deadlocked() : operation(Op::negation, {is_idle_});
        }
        if (atom.op == Temporal::enabled) {
            std::vector<Expr> ways;
            for (const Step& step : steps_) {
                if (Expr test = has_label(step, atom.operands.front()); test.op != Op::constant || test.value != 0) {
                    ways.push_back(operation(Op::conjunction, {whole_guard(step), std::move(test)}));
                }
            }
            return operation(Op::disjunction, std::move(ways));
        }
        const auto known = std::ranges::find(observed_, atom.action, [](const auto& entry) { return entry.first; });
        if (known != observed_.end()) {
            return known->second;
        }
        stay_in_deadlocks();
        Expr variable = add_variable("after_" + atom.action.name, data::boolean_type(), 0);
        for (Step& step : steps_) {
            step.body.emplace_back(assign(variable, has_label(step, atom)));
        }
        observed_.emplace_back(atom.action, variable);
        return variable;
    });
}

Expr Machine::mirror(const Expr& condition) {
    Expr variable = add_variable("condition", data::boolean_type(), data::evaluate(condition, model_.initial));
    for (Step& step : steps_) {
        step.body.emplace_back(assign(variable, condition));
    }
    return variable;
}

}  // namespace lockstep::generate
