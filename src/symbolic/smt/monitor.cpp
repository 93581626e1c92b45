#include "symbolic/smt/monitor.hpp"

#include <algorithm>

#include "logic/temporal/condition.hpp"

namespace lockstep::symbolic::smt {
namespace {

using Connective = logic::temporal::Op;

}  // namespace

Monitor::Monitor(Wiring& wiring, const logic::temporal::Claim& claim)
    : wiring_(wiring), circuit_(wiring.circuit()), gates_(circuit_.gates), tableau_(claim.formula) {
    const Term is_first = remembered(Terms::falsity, true);
    duties_.push_back(gates_.either(gates_.negated(is_first), translate(tableau_.root()).now));
    for (const logic::temporal::Fairness& pair : claim.fairness) {
        Term is_met = condition(pair.response, true);
        if (const Term request = condition(pair.request, true); request != Terms::truth) {
            const Term is_over = memory_.emplace_back(circuit_.once(circuit_.fresh()));  // no request will follow
            duties_.push_back(gates_.negated(gates_.both(is_over, request)));
            is_met = gates_.either(is_met, is_over);
        }
        accepting_.push_back(is_met);
    }
    const Term is_alive = circuit_.fresh();
    is_sound_ = gates_.both(is_alive, gates_.all_of(duties_));
    goes_on_ = gates_.both(is_sound_, gates_.either(wiring.moves(), wiring.has_no_step()));
    circuit_.latch(is_alive, goes_on_, true);
}

Goal Monitor::finite_violation() { return {gates_.both(is_sound_, gates_.all_of(settled_)), goes_on_}; }

Monitor::Lasso Monitor::lasso() {
    const Term has_begun = circuit_.once(circuit_.fresh());
    const Term inside = circuit_.find(has_begun)->next;
    std::vector<Term> closes{inside, goes_on_};
    for (const std::vector<Term>& latches : {wiring_.state(), memory_}) {
        for (const Term latch : latches) {
            const Term copy = circuit_.fresh();
            const Term saved = gates_.choice(has_begun, copy, latch);
            circuit_.latch(copy, gates_.both(inside, saved));
            closes.push_back(gates_.equal(circuit_.find(latch)->next, saved));
        }
    }
    for (const Term is_met : accepting_) {
        closes.push_back(circuit_.find(circuit_.once(gates_.both(inside, is_met)))->next);
    }
    return {{gates_.all_of(closes), goes_on_}, inside};
}

Term Monitor::recurring() {
    if (accepting_.size() < 2) {
        return gates_.both(goes_on_, gates_.all_of(accepting_));
    }
    std::vector<Term> flags;  // which have been true in this round
    std::vector<Term> seen;
    flags.reserve(accepting_.size());
    seen.reserve(accepting_.size());
    for (const Term is_met : accepting_) {
        seen.push_back(gates_.either(flags.emplace_back(circuit_.fresh()), is_met));
    }
    const Term ends_round = gates_.all_of(seen);
    for (std::size_t i = 0; i < flags.size(); ++i) {
        circuit_.latch(flags[i], gates_.both(seen[i], gates_.negated(ends_round)));
    }
    return gates_.both(goes_on_, ends_round);
}

Term Monitor::remembered(Term next, bool initial) {
    circuit_.latch(memory_.emplace_back(circuit_.fresh()), next, initial);
    return memory_.back();
}

Monitor::Part Monitor::translate(Tableau::Id id) {
    if (!parts_.contains(id)) {
        parts_.emplace(id, translate(tableau_[id]));
    }
    return parts_.at(id);
}

Monitor::Part Monitor::translate(const Tableau::Node& node) {
    std::vector<Term> now;
    std::vector<Term> at_rest;
    for (const Tableau::Id id : node.parts) {
        const Part part = translate(id);
        now.push_back(part.now);
        at_rest.push_back(part.at_rest);
    }
    switch (node.kind) {
        case Tableau::Kind::literal: {
            const Formula& formula = *tableau_.conditions()[node.bit];
            const Term sign = Terms::boolean(node.positive);
            return {gates_.equal(condition(formula, true), sign), gates_.equal(condition(formula, false), sign)};
        }
        case Tableau::Kind::truth:
        case Tableau::Kind::conjunction:
            return {gates_.all_of(now), gates_.all_of(at_rest)};
        case Tableau::Kind::falsity:
        case Tableau::Kind::disjunction:
            return {gates_.any_of(now), gates_.any_of(at_rest)};
        default:
            break;
    }
    const Term guess = circuit_.fresh();
    if (node.kind == Tableau::Kind::next) {
        promise(guess, {now[0], at_rest[0]});
        return {guess, at_rest[0]};
    }
    if (node.kind == Tableau::Kind::until) {
        accepting_.push_back(gates_.either(now[1], gates_.negated(guess)));
        return promise(guess, {gates_.either(now[1], gates_.both(now[0], guess)), at_rest[1]});
    }
    return promise(guess, {gates_.both(now[1], gates_.either(now[0], guess)), gates_.all_of(at_rest)});
}

/// If the guess is true, the part must hold at the next moment.
Monitor::Part Monitor::promise(Term guess, Part part) {
    duties_.push_back(gates_.either(gates_.negated(remembered(guess)), part.now));
    settled_.push_back(gates_.either(gates_.negated(guess), gates_.both(wiring_.has_no_step(), part.at_rest)));
    return part;
}

/// At the present position, or at one in the same state that has no step.
Term Monitor::condition(const Formula& formula, bool has_step) {
    if (formula.op == Connective::enabled) {
        return wiring_.enables(labels_of(formula.operands.front(), wiring_.labels()));
    }
    std::vector<Term> parts(formula.operands.size());
    std::ranges::transform(formula.operands, parts.begin(),
                           [&](const Formula& one) { return condition(one, has_step); });
    switch (formula.op) {
        case Connective::state:
            return wiring_.condition(formula.expr);
        case Connective::action: {
            const Term takes = has_step ? wiring_.takes(labels_of(formula, wiring_.labels())) : Terms::falsity;
            if (!actions_.contains(takes)) {
                actions_[takes] = remembered(takes);
            }
            return actions_[takes];
        }
        case Connective::deadlock:
            return wiring_.has_no_step();
        case Connective::busy:
            return wiring_.is_busy();
        case Connective::negation:
            return gates_.negated(parts[0]);
        case Connective::implication:
            return gates_.either(gates_.negated(parts[0]), parts[1]);
        case Connective::equivalence:
            return gates_.equal(parts[0], parts[1]);
        case Connective::truth:
        case Connective::conjunction:
            return gates_.all_of(parts);
        default:
            return gates_.any_of(parts);
    }
}

}  // namespace lockstep::symbolic::smt
