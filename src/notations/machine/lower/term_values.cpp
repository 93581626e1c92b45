#include "notations/machine/lower/term_values.hpp"

#include <algorithm>

#include "data/terms.hpp"

namespace lockstep::machine::lowering {
namespace {

using Op = Term::Op;

data::Value number_of(const Term& term, const Chart& chart, TransitionId id) {
    const Transition& transition = chart.transitions[id];
    const auto rank = [&](StateId state) { return static_cast<data::Value>(chart.states[state].rank); };
    switch (term.op) {
        case Op::number:
            return transition.priority;
        case Op::position:
            return static_cast<data::Value>(id);
        case Op::rank_src:
            return rank(transition.source);
        case Op::rank_dest:
            return rank(transition.targets.empty() ? transition.source : transition.targets.front());
        case Op::rank_scope:
            return rank(transition.scope);
        case Op::negative:
            return -number_of(term.operands[0], chart, id);
        case Op::add:
            return number_of(term.operands[0], chart, id) + number_of(term.operands[1], chart, id);
        default:
            return term.value;
    }
}

bool is_role(const Term& term) { return term.op == Op::internal || term.op == Op::output; }

}  // namespace

Events TermValues::events(const Term& term) {
    const auto operand = [&](std::size_t i) { return events(term.operands[i]); };
    const auto has_role = [&](const Term& role, EventId event) {
        return (chart_.events[event].role == Event::Role::output) == (role.op == Op::output);
    };
    switch (term.op) {
        case Op::empty:
            return {};
        case Op::internal:
        case Op::output: {
            Events all;
            for (EventId event = 0; event < chart_.events.size(); ++event) {
                if (has_role(term, event)) {
                    all.items.push_back(code_.item(data::truth(true), event));
                }
            }
            return all;
        }
        case Op::append:
            return EventAlgebra::append(operand(0), operand(1));
        case Op::unite:
            return algebra_.as_set(EventAlgebra::append(operand(0), operand(1)));
        case Op::head:
            return algebra_.pack(operand(0), 1);
        case Op::tail:
            return algebra_.tail(operand(0));
        case Op::minus:
        case Op::intersect: {
            Events left = operand(0);
            if (is_role(term.operands[1]) &&
                std::ranges::all_of(left.items, [](const Item& item) { return item.event().has_value(); })) {
                Events kept{left.items, 0, left.most()};
                std::erase_if(kept.items, [&](const Item& item) {
                    return has_role(term.operands[1], *item.event()) != (term.op == Op::intersect);
                });
                return kept;
            }
            return left.items.empty() ? left : algebra_.filter(std::move(left), operand(1), term.op == Op::intersect);
        }
        case Op::conditional:
            return algebra_.choice(holds(term.operands[0]), operand(1), operand(2));
        default:
            return leaves_.events(term.op);
    }
}

Expr TermValues::has_state(const Term& term, StateId state) {
    const auto operand = [&](std::size_t i) { return has_state(term.operands[i], state); };
    switch (term.op) {
        case Op::empty:
        case Op::src:
            return data::truth(term.op == Op::src && state == leaves_.source);
        case Op::unite:
            return data::either(operand(0), operand(1));
        case Op::minus:
            return data::both(operand(0), data::negated(operand(1)));
        case Op::intersect:
            return data::both(operand(0), operand(1));
        case Op::conditional:
            if (!conditions_.contains(&term)) {
                conditions_.emplace(&term, algebra_.share(holds(term.operands[0])));
            }
            return data::choice(conditions_.at(&term), operand(1), operand(2));
        default:
            return leaves_.has_state(term.op, state);
    }
}

Expr TermValues::is_subset(const Term& part, const Term& whole) {
    if (part.sort == Term::Sort::events) {
        const Events left = events(part);
        return left.items.empty() ? data::truth(true) : EventAlgebra::is_subset(left, events(whole));
    }
    if (part.op == Op::src) {
        return has_state(whole, leaves_.source);
    }
    std::vector<Expr> all(chart_.states.size());
    for (StateId state = 0; state < all.size(); ++state) {
        all[state] = data::either(data::negated(has_state(part, state)), has_state(whole, state));
    }
    return data::all_of(std::move(all));
}

Expr TermValues::holds(const Term& term) {
    const std::vector<Term>& parts = term.operands;
    switch (term.op) {
        case Op::negation:
            return data::negated(holds(parts[0]));
        case Op::conjunction:
            return data::both(holds(parts[0]), holds(parts[1]));
        case Op::disjunction:
            return data::either(holds(parts[0]), holds(parts[1]));
        case Op::conditional:
            return data::choice(holds(parts[0]), holds(parts[1]), holds(parts[2]));
        case Op::equal:
            return data::both(is_subset(parts[0], parts[1]), is_subset(parts[1], parts[0]));
        case Op::subset:
            return is_subset(parts[0], parts[1]);
        case Op::guard_on_av:
        case Op::guard_on_ava:
            return leaves_.guard(term.op == Op::guard_on_av ? data::Moment::now : data::Moment::old);
        default:
            return data::truth(term.op == Op::truth);
    }
}

std::vector<data::Value> rank_of(const Chart& chart, TransitionId transition) {
    std::vector<data::Value> rank(chart.semantics.pri.size());
    std::ranges::transform(chart.semantics.pri, rank.begin(),
                           [&](const Term& term) { return number_of(term, chart, transition); });
    return rank;
}

}  // namespace lockstep::machine::lowering
