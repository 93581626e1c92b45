// A running error analysis (Higham, Accuracy and Stability of Numerical Algorithms, section 3.3).

#include "motion/testing/rounding.hpp"
#include "motion/language/expressions.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::motion {
namespace {

using Estimate = Rounding::Estimate;
using Op = Expr::Op;

/// The relative error of one operation, with room for a program that arranges it otherwise.
constexpr double unit_error = 1e-15;

/// The sum and the product of two such numbers are exact.
bool has_few_bits(double value) { return std::abs(value) <= 0x1p20 && std::floor(value * 64) == value * 64; }

Estimate result(double value, double error) {
    return {value, error == 0 && has_few_bits(value) ? 0 : error + unit_error * std::abs(value)};
}

Estimate estimate_of(const Number& number) {
    const double value = number.get_d();
    const bool is_exact = has_few_bits(value) && number == value;
    return {value, is_exact ? 0 : unit_error * std::abs(value) + 1e-300};
}

/// Its sign is sure, and so are seven digits.
bool is_clear(const Estimate& a) { return a.error == 0 || std::abs(a.value) > 1e7 * a.error; }

Estimate difference(const Estimate& a, const Estimate& b) { return result(a.value - b.value, a.error + b.error); }

Estimate combined(Op op, const Estimate& a, const Estimate& b) {
    switch (op) {
        case Op::add:
            return result(a.value + b.value, a.error + b.error);
        case Op::subtract:
            return difference(a, b);
        case Op::multiply:
            return result(a.value * b.value, a.error * (std::abs(b.value) + b.error) + b.error * std::abs(a.value));
        case Op::divide: {
            // A program may multiply by the reciprocal.
            const Estimate reciprocal = result(1 / b.value, b.error / (b.value * b.value));
            return b.value == 0 ? Estimate{.is_undefined = true} : combined(Op::multiply, a, reciprocal);
        }
        default: {
            const Estimate& winner = (a.value < b.value) == (op == Op::min) ? a : b;
            return {winner.value, is_clear(difference(a, b)) ? winner.error : std::max(a.error, b.error)};
        }
    }
}

}  // namespace

Number rounded(const Number& value, int decimals) {
    const Number scale = power_of_ten(decimals);
    const Number size = abs(value) * scale + Number(1, 2);
    return Number(mpz_class(size)) * sgn(value) / scale;
}

Estimate Rounding::estimate(ExprId expr) {
    const bool is_known_number = known_[expr].first != 0 && model_.exprs[expr].op == Op::number;
    if (known_[expr].first != round_ && !is_known_number) {
        known_[expr] = {round_, work_out(expr)};
    }
    return known_[expr].second;
}

Estimate Rounding::clear_of_zero(ExprId expr) {
    const Estimate number = estimate(expr);
    return is_clear(number) ? number : Estimate{.doubt = expr};
}

Estimate Rounding::work_out(ExprId id) {
    const Expr& expr = model_.exprs[id];
    if (expr.op == Op::number || expr.op == Op::sensor) {
        return estimate_of(expr.op == Op::number ? expr.number : (*readings_)[expr.index]);
    }
    if (expr.op == Op::conjunction || expr.op == Op::disjunction) {
        return connect(expr);
    }
    Estimate whole = estimate(expr.operands.front());
    for (std::size_t next = 1; next < expr.operands.size() && !whole.doubt && !whole.is_undefined; ++next) {
        const Estimate part =
            expr.op == Op::divide ? clear_of_zero(expr.operands[next]) : estimate(expr.operands[next]);
        whole = part.doubt || part.is_undefined ? part
                : is_comparison(expr)           ? compare(id, whole, part)
                                                : combined(expr.op, whole, part);
    }
    whole.value = expr.op == Op::negative   ? -whole.value
                  : expr.op == Op::abs      ? std::abs(whole.value)
                  : expr.op == Op::negation ? 1 - whole.value
                                            : whole.value;
    return whole;
}

/// An operand that settles it ends the doubt about a comparison before it.
Estimate Rounding::connect(const Expr& expr) {
    const double settling = expr.op == Op::disjunction ? 1 : 0;
    Estimate whole{1 - settling};
    for (const ExprId operand : expr.operands) {
        const Estimate part = estimate(operand);
        if (part.doubt && !is_comparison(model_.exprs[*part.doubt])) {
            return part;
        }
        if (part.doubt) {
            whole = part;
        } else if (part.is_undefined) {
            return whole.doubt ? whole : part;
        } else if (part.value == settling) {
            return part;
        }
    }
    return whole;
}

Estimate Rounding::compare(ExprId id, const Estimate& a, const Estimate& b) const {
    const Expr& expr = model_.exprs[id];
    const Op left = model_.exprs[expr.operands[0]].op;
    // Two readings or two numbers are rounded alike.
    const bool is_plain = (left == Op::sensor || left == Op::number) && left == model_.exprs[expr.operands[1]].op;
    if (!is_clear(difference(a, b)) && !is_plain) {
        return {.doubt = id};
    }
    const bool holds = a.value == b.value ? expr.op != Op::less : a.value < b.value && expr.op != Op::equal;
    return {holds ? 1.0 : 0.0};
}

std::optional<ExprId> Rounding::doubt() {
    for (const Restriction& restriction : model_.restrictions) {
        const Estimate on = estimate(restriction.activation);
        const bool is_on = on.is_undefined || on.value != 0;
        const Estimate off = is_on                      ? Estimate{0}
                             : restriction.deactivation ? estimate(*restriction.deactivation)
                                                        : Estimate{1};
        if (on.doubt || off.doubt) {
            return on.doubt ? on.doubt : off.doubt;
        }
        if (off.is_undefined || off.value == 0) {
            for (const std::size_t limit : restriction.limits) {
                if (const std::optional<ExprId> doubt = clear_of_zero(model_.limits[limit].value).doubt) {
                    return doubt;
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::motion
