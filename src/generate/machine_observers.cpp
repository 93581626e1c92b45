// The variables that a `Machine` gets so that formulas can be asked of its states.

#include <set>

#include "data/terms.hpp"
#include "generate/machine.hpp"
#include "generate/shape.hpp"

namespace lockstep::generate {
namespace {

using data::Expr;
using data::Op;
using data::operation;
using data::truth;
using logic::temporal::Formula;
using Temporal = logic::temporal::Op;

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
            return tidied(atom.expr);
        }
        if (atom.op == Temporal::deadlock || atom.op == Temporal::busy) {
            return atom.op == Temporal::deadlock ? is_deadlocked() : operation(Op::negation, {is_idle_});
        }
        if (atom.op == Temporal::enabled) {
            std::vector<Expr> ways;
            for (const Step& step : steps_) {
                if (Expr test = has_label(step, atom.operands.front()); test.op != Op::constant || test.value != 0) {
                    for (Instance& way :
                         instances(step, operation(Op::conjunction, {whole_guard(step), std::move(test)}))) {
                        ways.push_back(std::move(way.guard));
                    }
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
            step.body.emplace(flag_ ? step.body.end() : step.body.begin(), assign(variable, has_label(step, atom)));
        }
        observed_.emplace_back(atom.action, variable);
        return variable;
    });
}

Expr Machine::mirror(const Expr& condition) {
    Expr variable = add_variable("condition", data::boolean_type(), data::evaluate(condition, model_.initial));
    for (Step& step : steps_) {
        (step.can_fail ? step.epilogue : step.body).emplace_back(assign(variable, condition));
    }
    return variable;
}

Expr Machine::has_moved() {
    stay_in_deadlocks();
    Expr variable = add_variable("has moved", data::boolean_type(), 0);
    recovery_.emplace_back(assign(variable, truth(true)));
    for (Step& step : steps_) {
        if (!is_command(step) || is_internal(step)) {
            step.body.emplace_back(assign(variable, truth(step.action.has_value())));
            continue;
        }
        std::set<std::size_t> written;
        kernel::for_each_statement(step.body, [&](const kernel::Statement& statement) {
            if (const auto* write = std::get_if<kernel::Assign>(&statement);
                write && write->variable < own_variables_) {
                written.insert(write->variable);
            }
        });
        kernel::Block body;
        std::vector<Expr> changes{data::negated(is_idle_)};
        for (const std::size_t number : written) {
            const Expr now = data::reference(model_.variables, number);
            step.locals.push_back(now.type);
            body.emplace_back(kernel::Let{step.locals.size() - 1, now});
            changes.push_back(operation(Op::not_equal, {now, local_of(step.locals, step.locals.size() - 1)}));
        }
        std::ranges::move(step.body, std::back_inserter(body));
        body.emplace_back(assign(variable, operation(Op::disjunction, std::move(changes))));
        step.body = std::move(body);
    }
    return variable;
}

}  // namespace lockstep::generate
