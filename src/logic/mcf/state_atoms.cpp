#include "logic/mcf/state_atoms.hpp"

namespace lockstep::logic::mcf {
namespace {

using data::Expr;
using data::truth;

Expr junction(bool universal, std::vector<Expr> parts) {
    const auto is = [](bool value) {
        return [value](const Expr& part) { return part.op == data::Op::constant && (part.value != 0) == value; };
    };
    std::erase_if(parts, is(universal));
    if (parts.empty() || std::ranges::any_of(parts, is(!universal))) {
        return truth(parts.empty() == universal);
    }
    if (parts.size() == 1) {
        return std::move(parts.front());
    }
    return {.op = universal ? data::Op::conjunction : data::Op::disjunction,
            .operands = std::move(parts),
            .type = data::boolean_type()};
}

}  // namespace

const Node* first_open_variable(const Node& expression, const Environment& environment) {
    if (expression.kind == Kind::variable) {
        return environment.variables.contains(expression.index) ? nullptr : &expression;
    }
    for (const Node& operand : expression.operands) {
        if (const Node* variable = operand.reads_state ? first_open_variable(operand, environment) : nullptr) {
            return variable;
        }
    }
    return nullptr;
}

Expr StateAtoms::has_value(std::size_t variable, data::Value value) const {
    Expr read = data::reference(signature_.variables, variable);
    return {.op = data::Op::equal, .operands = {read, constant(read.type, value)}, .type = data::boolean_type()};
}

/// A condition on states that says whether the expression has the value `wanted`, and `if_unknown` where that is open.
Expr StateAtoms::bound(const Node& expression, bool wanted, bool if_unknown, Environment& environment) {
    const std::optional<bool> known = evaluator_.value(expression, environment).truth();
    const Node* const variable = known ? nullptr : first_open_variable(expression, environment);
    if (variable == nullptr) {
        return truth(known ? known == wanted : if_unknown);
    }
    std::vector<Expr> parts;
    if (expression.kind >= Kind::negation && expression.kind <= Kind::implication) {
        for (const Node& operand : expression.operands) {
            const bool flips =
                expression.kind == Kind::negation || (expression.kind == Kind::implication && parts.empty());
            parts.push_back(bound(operand, wanted != flips, if_unknown, environment));
        }
        return junction((expression.kind == Kind::conjunction) == wanted, std::move(parts));
    }
    const data::Type& type = *signature_.variables[variable->index].type;
    for (data::Value value = type.low; value <= type.high; ++value) {
        environment.variables[variable->index] = value;
        parts.push_back(
            junction(true, {has_value(variable->index, value), bound(expression, wanted, if_unknown, environment)}));
    }
    environment.variables.erase(variable->index);
    return junction(false, std::move(parts));
}

Equations::Id StateAtoms::atom(const Expr& condition) {
    if (condition.op == data::Op::constant) {
        return Equations::constant(condition.value != 0);
    }
    const auto [entry, added] = atoms_.try_emplace(data::key_of(condition));
    return added ? entry->second = make_(condition) : entry->second;
}

Equations::Id StateAtoms::condition(const Node& expression, bool wanted, Environment& environment,
                                    const std::function<Equations::Id()>& doubt) {
    const Equations::Id surely = atom(bound(expression, wanted, false, environment));
    const Equations::Id perhaps =
        surely == Equations::truth ? surely : atom(bound(expression, wanted, true, environment));
    return surely == perhaps ? surely : equations_.any({surely, equations_.all({perhaps, doubt()})});
}

Equations::Id StateAtoms::by_cases(const Node& variable, Environment& environment,
                                   const std::function<Equations::Id()>& each) {
    const data::Type& type = *signature_.variables[variable.index].type;
    std::vector<Equations::Id> cases;
    for (data::Value value = type.low; value <= type.high; ++value) {
        environment.variables[variable.index] = value;
        cases.push_back(equations_.all({atom(has_value(variable.index, value)), each()}));
    }
    environment.variables.erase(variable.index);
    return equations_.any(cases);
}

}  // namespace lockstep::logic::mcf
