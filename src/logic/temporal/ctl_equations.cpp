#include "logic/temporal/ctl_equations.hpp"

#include <algorithm>

namespace lockstep::logic::temporal {
namespace {

using Id = Equations::Id;

constexpr std::uint32_t least = 1;
constexpr std::uint32_t greatest = 2;
constexpr Sides always_true{Equations::truth, Equations::falsity};

bool needs_progress(const Formula& formula, bool positive) {
    const bool is_least = formula.op == Op::eventually || formula.op == Op::until;
    const bool is_greatest = formula.op >= Op::globally && !is_least;
    if (positive ? is_least && formula.quantifier == Quantifier::all
                 : is_greatest && formula.quantifier == Quantifier::some) {
        return true;
    }
    for (std::size_t i = 0; i < formula.operands.size(); ++i) {
        const bool flips = formula.op == Op::negation || (formula.op == Op::implication && i == 0);
        if (formula.op == Op::equivalence ? !formula.is_condition
                                          : needs_progress(formula.operands[i], positive != flips)) {
            return true;
        }
    }
    return false;
}

}  // namespace

Id CtlEquations::translate_claim() {
    if (!claim_.always_feasible) {
        fair_ = reach(always_true, recurring(always_true, true));
    }
    return translate(claim_.formula).holds;
}

bool CtlEquations::asks_progress() const { return needs_progress(claim_.formula, true); }

Sides CtlEquations::both(Sides a, Sides b) {
    return {equations.all({a.holds, b.holds}), equations.any({a.fails, b.fails})};
}
Sides CtlEquations::either(Sides a, Sides b) { return !both(!a, !b); }

Sides CtlEquations::step(Sides body) {
    return {equations.modality(false, any_label_, body.holds), equations.modality(true, any_label_, body.fails)};
}

/// E[meanwhile U goal] on all paths, fair or not; or with `weak`, E[meanwhile W goal].
Sides CtlEquations::reach(Sides meanwhile, Sides goal, bool weak) {
    const Sides self{equations.fixpoint(weak ? greatest : least), equations.fixpoint(weak ? least : greatest)};
    const Sides body = either(goal, both(meanwhile, step(self)));
    equations.define(self.holds, body.holds);
    equations.define(self.fails, body.fails);
    return self;
}

Sides CtlEquations::until(Sides meanwhile, Sides goal) { return reach(meanwhile, both(goal, fair_)); }

/// E[meanwhile W goal]
Sides CtlEquations::unless(Sides meanwhile, Sides goal, bool is_condition) {
    if (claim_.fairness.empty()) {
        return reach(meanwhile, goal, true);
    }
    const Sides finite = until(meanwhile, goal);
    return either(finite, reach(meanwhile, recurring(meanwhile, is_condition)));
}

Sides CtlEquations::translate(const Formula& formula) {
    if (formula.is_condition) {
        return condition(formula);
    }
    std::vector<Sides> parts;
    parts.reserve(formula.operands.size());
    for (const Formula& operand : formula.operands) {
        parts.push_back(translate(operand));
    }
    const Sides p = parts.front();
    const Sides q = parts.back();
    const bool some = formula.quantifier == Quantifier::some;
    const bool plain = std::ranges::all_of(formula.operands, &Formula::is_condition);
    switch (formula.op) {
        case Op::negation:
            return !p;
        case Op::implication:
            return either(!p, q);
        case Op::equivalence:
            return either(both(p, q), both(!p, !q));
        case Op::next:
            return some ? step(both(p, fair_)) : !step(both(!p, fair_));
        case Op::eventually:
            return some ? until(always_true, p) : !unless(!p, !always_true, plain);
        case Op::globally:
            return some ? unless(p, !always_true, plain) : !until(always_true, !p);
        case Op::until:
            return some ? until(p, q) : !unless(!q, both(!p, !q), plain);
        case Op::weak_until:
            return some ? unless(p, q, plain) : !until(!q, both(!p, !q));
        case Op::release:
            return some ? unless(q, both(p, q), plain) : !until(!p, !q);
        default:
            return junction(formula.op == Op::conjunction, parts);
    }
}

Sides CtlEquations::junction(bool universal, const std::vector<Sides>& parts) {
    std::vector<Id> holds;
    std::vector<Id> fails;
    for (const Sides part : parts) {
        holds.push_back(part.holds);
        fails.push_back(part.fails);
    }
    return {equations.junction(universal, holds), equations.junction(!universal, fails)};
}

}  // namespace lockstep::logic::temporal
