#include "lasso.hpp"

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;

Set until(const Set& p, const Set& q, const Positions& lasso) {
    Set set(lasso.size());
    for (std::size_t start = 0; start < lasso.size(); ++start) {
        std::size_t at = start;
        for (std::size_t steps = 0; steps < lasso.size() && p[at] && !q[at]; ++steps) {
            at = lasso.next[at][0];
        }
        set[start] = q[at];
    }
    return set;
}

Set eventually(const Set& p, const Positions& lasso) { return until(Set(true, lasso.size()), p, lasso); }
Set always(const Set& p, const Positions& lasso) { return !eventually(!p, lasso); }
bool often(const Set& p, const Positions& lasso) { return always(eventually(p, lasso), lasso)[0]; }

Set where(const Temporal& formula, const Positions& lasso) {
    if (formula.is_atom()) {
        return lasso.where(formula);
    }
    const Set p = where(formula.operands[0], lasso);
    const Set q = formula.operands.size() == 2 ? where(formula.operands[1], lasso) : Set();
    switch (formula.op) {
        case Op::next: {
            Set set(lasso.size());
            for (std::size_t at = 0; at < lasso.size(); ++at) {
                set[at] = p[lasso.next[at][0]];
            }
            return set;
        }
        case Op::eventually:
            return eventually(p, lasso);
        case Op::always:
            return always(p, lasso);
        case Op::until:
            return until(p, q, lasso);
        case Op::weak_until:
            return until(p, q, lasso) || always(p, lasso);
        case Op::release:
            return !until(!p, !q, lasso);
        default:
            return connect(formula.op, {p, q});
    }
}

bool is_unfair(const Assumption& assumption, const Positions& lasso) {
    if (often(lasso.where(assumption.goal), lasso)) {
        return false;
    }
    const Set premise = lasso.where(assumption.premise);
    if (assumption.kind == Assumption::Kind::weak) {
        const Set busy = lasso.busy();
        return eventually(always(premise || busy, lasso), lasso)[0] && often(!busy, lasso);
    }
    return assumption.kind == Assumption::Kind::often || often(premise, lasso);
}

}  // namespace

bool holds_on_lasso(const Temporal& formula, const Positions& lasso) { return where(formula, lasso)[0]; }

bool is_fair_lasso(const Fairness& fairness, const Positions& lasso) {
    return lasso.where({Op::deadlock}).max() ||
           std::ranges::none_of(fairness, [&](const Assumption& assumption) { return is_unfair(assumption, lasso); });
}

}  // namespace lockstep::twin
