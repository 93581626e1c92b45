#include "symbolic/substitution.hpp"

#include <stdexcept>

namespace lockstep::symbolic {

void Substitution::assign(std::size_t variable, Value value) {
    const Term term = from_.variable(variable);
    if (from_[term].op == Op::variable) {
        replace(term, from_[term].is_boolean ? Terms::boolean(value != 0) : to_.number(value));
    }
}

Term Substitution::operator()(Term term) {
    from_.visit(
        term, [&](Term part) { return known_.contains(part); },
        [&](Term part) { known_.emplace(part, rebuilt(part)); });
    return known_.at(term);
}

Value Substitution::value(Term term) {
    const Terms::Node node = to_[(*this)(term)];
    if (node.op != Op::constant) {
        throw std::logic_error("a term was evaluated without values for its variables");
    }
    return node.value;
}

Term Substitution::rebuilt(Term term) {
    const Terms::Node node = from_[term];
    std::array<Term, 3> parts{};
    for (std::size_t i = 0; i < node.arity; ++i) {
        parts[i] = known_.at(node.slots[i]);
    }
    const auto [a, b, c] = parts;
    if (&from_ == &to_ && parts == node.slots) {
        return term;
    }
    switch (node.op) {
        case Op::constant:
            return node.is_boolean ? term : to_.number(node.value);
        case Op::variable:
            return to_.variable(node.is_boolean ? to_.add_boolean() : to_.add_integer(node.low, node.high));
        case Op::negation:
            return to_.negated(a);
        case Op::conjunction:
            return to_.both(a, b);
        case Op::disjunction:
            return to_.either(a, b);
        case Op::equal:
            return to_.equal(a, b);
        case Op::less:
            return to_.less(a, b);
        case Op::conditional:
            return to_.choice(a, b, c);
        case Op::within:
            return to_.within(a, node.low, node.high);
        default:
            return to_.calculated(node.op, a, b);
    }
}

}  // namespace lockstep::symbolic
