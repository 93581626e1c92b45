#include "data/terms.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/budget.hpp"

namespace lockstep::data {
namespace {

template <class... Operands>
Expr made(Op op, TypePtr type, Operands... operands) {
    Expr expr{.op = op, .type = std::move(type)};
    expr.operands.reserve(sizeof...(operands));
    (expr.operands.push_back(std::move(operands)), ...);
    return expr;
}

bool is_alike(const Expr& a, const Expr& b) {
    return a.op == b.op && a.value == b.value && std::ranges::equal(a.operands, b.operands, is_alike);
}

Value lowest(const Expr& expr) { return expr.op == Op::constant ? expr.value : expr.type->low; }
Value highest(const Expr& expr) { return expr.op == Op::constant ? expr.value : expr.type->high; }
TypePtr tight_type(const Expr& expr) {
    return expr.op == Op::constant && expr.type->is_integer() ? integer_type(expr.value, expr.value) : expr.type;
}

bool is_test(const Expr& expr, Op op) { return expr.op == op && expr.operands[1].op == Op::constant; }

/// Whether a conjunction with the two is false, or a disjunction true.
bool are_opposed(const Expr& a, const Expr& b, bool conjunction) {
    const auto denies = [](const Expr& one, const Expr& other) {
        return one.op == Op::negation && is_alike(one.operands[0], other);
    };
    if (denies(a, b) || denies(b, a)) {
        return true;
    }
    const Op narrow = conjunction ? Op::equal : Op::not_equal;
    const Op wide = conjunction ? Op::not_equal : Op::equal;
    const bool alike = is_test(a, narrow) && is_test(b, narrow);
    const bool unlike = (is_test(a, narrow) && is_test(b, wide)) || (is_test(a, wide) && is_test(b, narrow));
    return (alike || unlike) && (a.operands[1].value == b.operands[1].value) == unlike &&
           is_alike(a.operands[0], b.operands[0]);
}

Expr joined(Op op, std::vector<Expr> conditions) {
    constexpr std::size_t compared = 16;  // each operand with this many, so that long chains stay linear
    const bool conjunction = op == Op::conjunction;
    std::vector<Expr> kept;
    const auto add = [&](Expr& part) {
        const auto recent = std::span(kept).last(std::min(kept.size(), compared));
        if (part.op == Op::constant) {
            return (part.value != 0) == conjunction;
        }
        if (std::ranges::any_of(recent, [&](const Expr& other) { return are_opposed(part, other, conjunction); })) {
            return false;
        }
        if (std::ranges::none_of(recent, [&](const Expr& other) { return is_alike(part, other); })) {
            kept.push_back(std::move(part));
        }
        return true;
    };
    for (Expr& condition : conditions) {
        checkpoint();
        if (!(condition.op == op ? std::ranges::all_of(condition.operands, add) : add(condition))) {
            return truth(!conjunction);
        }
    }
    return operation(op, std::move(kept));
}

}  // namespace

Expr negated(Expr condition) {
    switch (condition.op) {
        case Op::constant:
            return truth(condition.value == 0);
        case Op::negation:
            return std::move(condition.operands.front());
        case Op::equal:
        case Op::not_equal:
            condition.op = condition.op == Op::equal ? Op::not_equal : Op::equal;
            return condition;
        case Op::less:
        case Op::less_equal:
            condition.op = condition.op == Op::less ? Op::less_equal : Op::less;
            std::swap(condition.operands[0], condition.operands[1]);
            return condition;
        default:
            return made(Op::negation, boolean_type(), std::move(condition));
    }
}

Expr all_of(std::vector<Expr> conditions) { return joined(Op::conjunction, std::move(conditions)); }
Expr any_of(std::vector<Expr> conditions) { return joined(Op::disjunction, std::move(conditions)); }
Expr both(Expr first, Expr second) { return all_of(made({}, {}, std::move(first), std::move(second)).operands); }
Expr either(Expr first, Expr second) { return any_of(made({}, {}, std::move(first), std::move(second)).operands); }

Expr equals(Expr a, Expr b) {
    if (a.op == Op::constant) {
        std::swap(a, b);
    }
    if (highest(a) < lowest(b) || highest(b) < lowest(a)) {
        return truth(false);
    }
    if (is_alike(a, b) || (lowest(a) == highest(a) && lowest(b) == highest(b))) {
        return truth(true);
    }
    if (a.type == boolean_type() && b.op == Op::constant) {
        return b.value != 0 ? a : negated(std::move(a));
    }
    return made(Op::equal, boolean_type(), std::move(a), std::move(b));
}

Expr equals(Expr a, Value b) {
    Expr wanted = a.type->is_integer() ? number(b) : constant(a.type, b);
    return equals(std::move(a), std::move(wanted));
}

Expr less(Expr a, Expr b) {
    if (highest(a) < lowest(b) || lowest(a) >= highest(b) || is_alike(a, b)) {
        return truth(highest(a) < lowest(b));
    }
    return made(Op::less, boolean_type(), std::move(a), std::move(b));
}

Expr at_most(Expr a, Expr b) { return negated(less(std::move(b), std::move(a))); }

TypePtr range_of(Op op, const Type& a, const Type& b) {
    __extension__ using Wide = __int128;
    std::array<Wide, 4> ends{};
    const Value least_divisor = std::max<Value>(1, b.low);
    const Value greatest_divisor = std::max<Value>(1, b.high);
    switch (op) {
        case Op::add:
            ends = {a.low + b.low, a.high + b.high, a.low + b.high, a.high + b.low};
            break;
        case Op::subtract:
            ends = {a.low - b.high, a.high - b.low, a.low - b.low, a.high - b.high};
            break;
        case Op::multiply:
            ends = {Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high};
            break;
        case Op::divide:
            return integer_type(std::max<Value>(0, a.low) / greatest_divisor,
                                std::max<Value>(0, a.high) / least_divisor);
        case Op::quotient:
            return integer_type(a.low < 0 ? (a.low + 1) / least_divisor - 1 : a.low / greatest_divisor,
                                a.high < 0 ? (a.high + 1) / greatest_divisor - 1 : a.high / least_divisor);
        default:
            return integer_type(0, a.low < 0 ? greatest_divisor - 1 : std::min(a.high, greatest_divisor - 1));
    }
    const auto [low, high] = std::ranges::minmax(ends);
    return low < -max_magnitude || high > max_magnitude
               ? nullptr
               : integer_type(static_cast<Value>(low), static_cast<Value>(high));
}

TypePtr hull_of(const TypePtr& a, const TypePtr& b) {
    return a->is_integer() ? integer_type(std::min(a->low, b->low), std::max(a->high, b->high)) : a;
}

Expr calculated(Op op, Expr a, Expr b) {
    const bool scales = op == Op::multiply || op == Op::divide;
    if (a.op == Op::constant && b.op == Op::constant) {
        return number(evaluate(made(op, {}, std::move(a), std::move(b)), {}));
    }
    if (a.op == Op::constant && (op == Op::add || op == Op::multiply)) {
        std::swap(a, b);
    }
    if (op == Op::modulo ? lowest(a) >= 0 && highest(a) < lowest(b)
                         : b.op == Op::constant && b.value == (scales ? 1 : 0)) {
        return a;
    }
    TypePtr range = range_of(op, *tight_type(a), *tight_type(b));
    if (!range) {  // the checker has seen tighter ranges, which did fit
        range = integer_type(-max_magnitude, max_magnitude);
    }
    return range->low == range->high ? number(range->low) : made(op, std::move(range), std::move(a), std::move(b));
}

Expr choice(Expr condition, Expr then, Expr otherwise) {
    if (condition.op == Op::constant || is_alike(then, otherwise)) {
        return is_false(condition) ? std::move(otherwise) : std::move(then);
    }
    if (then.type == boolean_type() && (then.op == Op::constant || otherwise.op == Op::constant)) {
        if (then.op != Op::constant) {
            return choice(negated(std::move(condition)), std::move(otherwise), std::move(then));
        }
        return then.value != 0 ? either(std::move(condition), std::move(otherwise))
                               : both(negated(std::move(condition)), std::move(otherwise));
    }
    TypePtr type = hull_of(tight_type(then), tight_type(otherwise));
    return made(Op::conditional, std::move(type), std::move(condition), std::move(then), std::move(otherwise));
}

Expr rebuilt(const Expr& expr, std::vector<Expr> operands) {
    const auto take = [&](std::size_t i) { return std::move(operands[i]); };
    switch (expr.op) {
        case Op::negation:
            return negated(take(0));
        case Op::conjunction:
        case Op::disjunction:
            return joined(expr.op, std::move(operands));
        case Op::implication:
            return either(negated(take(0)), take(1));
        case Op::equal:
            return equals(take(0), take(1));
        case Op::not_equal:
            return negated(equals(take(0), take(1)));
        case Op::less:
            return less(take(0), take(1));
        case Op::less_equal:
            return at_most(take(0), take(1));
        default:
            break;
    }
    Expr result =
        expr.op == Op::conditional ? choice(take(0), take(1), take(2)) : calculated(expr.op, take(0), take(1));
    // The old type may know more than the ranges of the operands tell, as after a test for them.
    if (result.op == expr.op && expr.type->is_integer() && result.operands.size() == expr.operands.size()) {
        const Value low = std::max(result.type->low, expr.type->low);
        const Value high = std::min(result.type->high, expr.type->high);
        result.type = low <= high ? integer_type(low, high) : result.type;
    }
    return result;
}

}  // namespace lockstep::data
