#include "generate/claims.hpp"

namespace lockstep::generate {
namespace {

using Kind = logic::Property::Kind;
using Temporal = logic::temporal::Op;
using logic::temporal::Quantifier;

Formula make(Temporal op, std::vector<Formula> operands = {}, Quantifier quantifier = Quantifier::none) {
    return logic::temporal::make(op, {}, std::move(operands), quantifier);
}

Formula negated(Formula formula) { return make(Temporal::negation, {std::move(formula)}); }
Formula often(Formula formula) { return make(Temporal::globally, {make(Temporal::eventually, {std::move(formula)})}); }

/// What `always` and `no deadlock` ask of every state, and `reachable` of one.
Formula condition_of(const logic::Property& property) {
    return property.kind == Kind::no_deadlock ? negated(make(Temporal::deadlock))
                                              : Formula{.op = Temporal::state, .expr = property.condition};
}

std::optional<Formula> on_all_paths(Formula formula) {
    const auto is_temporal = [](const Formula& operand) { return !operand.is_condition; };
    const bool fits =
        formula.is_condition || formula.op == Temporal::conjunction || formula.op == Temporal::globally ||
        formula.op == Temporal::next ||
        (formula.op == Temporal::implication && formula.operands.front().is_condition) ||
        (formula.op == Temporal::disjunction && std::ranges::count_if(formula.operands, is_temporal) == 1) ||
        (formula.op >= Temporal::next && std::ranges::none_of(formula.operands, is_temporal));
    if (!fits) {
        return std::nullopt;
    }
    formula.quantifier = formula.op >= Temporal::next ? Quantifier::all : Quantifier::none;
    for (Formula& operand : formula.operands) {
        std::optional<Formula> part = on_all_paths(std::move(operand));
        if (!part) {
            return std::nullopt;
        }
        operand = std::move(*part);
    }
    return formula;
}

}  // namespace

std::optional<Formula> as_ltl(const logic::Property& property) {
    if (!property.is_temporal()) {
        const Formula condition = condition_of(property);
        return make(Temporal::globally, {property.kind == Kind::reachable ? negated(condition) : condition});
    }
    if (property.kind != Kind::ltl || property.temporal->fairness.empty()) {
        return property.kind == Kind::ltl ? std::optional(property.temporal->formula) : std::nullopt;
    }
    std::vector<Formula> assumptions;
    for (const logic::temporal::Fairness& fairness : property.temporal->fairness) {
        assumptions.push_back(make(Temporal::implication, {often(fairness.request), often(fairness.response)}));
    }
    const Formula is_fair = make(Temporal::disjunction, {make(Temporal::eventually, {make(Temporal::deadlock)}),
                                                         make(Temporal::conjunction, std::move(assumptions))});
    return make(Temporal::implication, {is_fair, property.temporal->formula});
}

std::optional<Formula> as_ctl(const logic::Property& property) {
    if (!property.is_temporal()) {
        return property.kind == Kind::reachable ? make(Temporal::eventually, {condition_of(property)}, Quantifier::some)
                                                : make(Temporal::globally, {condition_of(property)}, Quantifier::all);
    }
    if (property.kind == Kind::mcf || !property.temporal->fairness.empty()) {
        return std::nullopt;
    }
    return property.kind == Kind::ctl ? property.temporal->formula : on_all_paths(property.temporal->formula);
}

std::optional<std::string> why_unstated(const kernel::Model& model) {
    if (model.traits.guessed) {
        return "the model has unknowns, and another tool would take each guess for a certain step";
    }
    return std::nullopt;
}

std::optional<Formula> observed_ctl(const logic::Property& property, Machine& machine) {
    const kernel::Model& model = machine.model();
    if (property.kind == Kind::no_deadlock && (model.traits.ignores_inputs || model.traits.error)) {
        const auto state = [](data::Expr expr) { return Formula{.op = Temporal::state, .expr = std::move(expr)}; };
        Formula goes_on = model.traits.ignores_inputs
                              ? make(Temporal::next, {state(machine.has_moved())}, Quantifier::some)
                              : state(machine.observe(condition_of(property)));
        if (model.traits.error) {
            goes_on =
                make(Temporal::disjunction, {state(data::reference(model.variables, *model.traits.error)), goes_on});
        }
        return make(Temporal::globally, {std::move(goes_on)}, Quantifier::all);
    }
    const std::optional<Formula> formula = as_ctl(property);
    const auto observe = [&](const Formula& condition) { return machine.observe(condition); };
    return formula ? std::optional(simplified(*formula, observe)) : std::nullopt;
}

std::vector<data::Expr> conditions_in(std::span<const Formula> formulas) {
    std::vector<data::Expr> all;
    for (const Formula& formula : formulas) {
        std::ranges::move(formula.op == Temporal::state ? std::vector{formula.expr} : conditions_in(formula.operands),
                          std::back_inserter(all));
    }
    return all;
}

Formula simplified(const Formula& formula, const std::function<data::Expr(const Formula&)>& expr_of) {
    if (formula.is_condition) {
        return {.op = Temporal::state, .expr = expr_of(formula)};
    }
    std::vector<Formula> parts;
    parts.reserve(formula.operands.size());
    for (const Formula& operand : formula.operands) {
        parts.push_back(simplified(operand, expr_of));
    }
    if (formula.op != Temporal::weak_until && formula.op != Temporal::release) {
        return make(formula.op, std::move(parts), formula.quantifier);
    }
    if (formula.op == Temporal::weak_until) {  // p W q is q R (p or q)
        parts = {parts[1], make(Temporal::disjunction, parts)};
    }
    const Quantifier dual = formula.quantifier == Quantifier::none  ? Quantifier::none
                            : formula.quantifier == Quantifier::all ? Quantifier::some
                                                                    : Quantifier::all;
    return negated(make(Temporal::until, {negated(parts[0]), negated(parts[1])}, dual));
}

std::string spell(const Formula& formula, const Spelling::Operators& operators,
                  const std::function<std::string(const data::Expr&)>& condition,
                  const std::function<std::string(const Formula&, const std::vector<std::string>&)>& temporal) {
    std::vector<std::string> parts;
    parts.reserve(formula.operands.size());
    for (const Formula& operand : formula.operands) {
        parts.push_back("(" + spell(operand, operators, condition, temporal) + ")");
    }
    switch (formula.op) {
        case Temporal::state:
            return condition(formula.expr);
        case Temporal::negation:
            return "!" + parts[0];
        case Temporal::equivalence:
            return fmt::format("({0} {2} {1}) {3} ({1} {2} {0})", parts[0], parts[1], operators.implication,
                               operators.conjunction);
        case Temporal::conjunction:
        case Temporal::disjunction:
        case Temporal::implication: {
            const std::string_view sign = formula.op == Temporal::conjunction   ? operators.conjunction
                                          : formula.op == Temporal::disjunction ? operators.disjunction
                                                                                : operators.implication;
            return fmt::format("{}", fmt::join(parts, fmt::format(" {} ", sign)));
        }
        default:
            return temporal(formula, parts);
    }
}

}  // namespace lockstep::generate
