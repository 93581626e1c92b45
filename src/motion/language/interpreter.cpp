#include "motion/language/interpreter.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace lockstep::motion {
namespace {

using Op = Expr::Op;

const Number zero = 0;
const Number one = 1;

struct Value {
    const Number* number = nullptr;  // null if it is undefined
    ExprId division = 0;             // then the first division by zero

    bool is_undefined() const { return number == nullptr; }
    bool is_true() const { return number != nullptr && sgn(*number) != 0; }
};

/// The values of expressions in one situation, each computed once.
class Values {
  public:
    Values(const Model& model, const Readings& readings, const Situation* situation = nullptr)
        : model_(model), readings_(readings), situation_(situation) {}

    Value of(ExprId id) {
        const Expr& expr = model_.exprs[id];
        if (expr.op == Op::number || expr.op == Op::sensor) {
            return {expr.op == Op::number ? &expr.number : &readings_[expr.index]};
        }
        if (const auto found = known_.find(id); found != known_.end()) {
            return found->second;
        }
        const Value value = compute(id, expr);
        known_.emplace(id, value);
        return value;
    }

  private:
    static Value truth(bool holds) { return {holds ? &one : &zero}; }
    Value kept(const auto& number) { return {&numbers_.emplace_back(number)}; }

    Value compute(ExprId id, const Expr& expr) {
        if (expr.op == Op::active) {
            return truth(situation_->active[expr.index]);
        }
        if (expr.op == Op::conjunction || expr.op == Op::disjunction) {
            const bool settling = expr.op == Op::disjunction;
            for (const ExprId operand : expr.operands) {
                const Value value = of(operand);
                if (value.is_undefined() || value.is_true() == settling) {
                    return value;
                }
            }
            return truth(!settling);
        }
        Value result = of(expr.operands[0]);
        if (expr.operands.size() == 1 && !result.is_undefined()) {
            return unary(expr, *result.number);
        }
        for (std::size_t i = 1; i < expr.operands.size() && !result.is_undefined(); ++i) {
            const Value next = of(expr.operands[i]);
            result = next.is_undefined() ? next : binary(id, expr.op, *result.number, *next.number);
        }
        return result;
    }

    Value unary(const Expr& expr, const Number& a) {
        if (expr.op == Op::below || expr.op == Op::at_most) {
            const std::optional<InForce>& limit = situation_->in_force(Target::numbered(expr.index), expr.kind);
            return truth(limit && (expr.op == Op::below ? limit->value < a : limit->value <= a));
        }
        return expr.op == Op::negation ? truth(a == 0) : expr.op == Op::negative ? kept(-a) : kept(abs(a));
    }

    Value binary(ExprId id, Op op, const Number& a, const Number& b) {
        switch (op) {
            case Op::add:
                return kept(a + b);
            case Op::subtract:
                return kept(a - b);
            case Op::multiply:
                return kept(a * b);
            case Op::divide:
                return b == 0 ? Value{nullptr, id} : kept(a / b);
            case Op::min:
                return {a < b ? &a : &b};
            case Op::max:
                return {a > b ? &a : &b};
            default:
                return truth(op == Op::less ? a < b : op == Op::less_equal ? a <= b : a == b);
        }
    }

    const Model& model_;
    const Readings& readings_;
    const Situation* situation_;
    absl::flat_hash_map<ExprId, Value> known_;
    std::deque<Number> numbers_;
};

void tighten(std::optional<InForce>& in_force, const Number& value, std::size_t limit) {
    if (!in_force || value < in_force->value) {
        in_force = InForce{value, {limit}};
    } else if (value == in_force->value) {
        in_force->limits.push_back(limit);
    }
}

}  // namespace

bool is_in_range(const Function& function, const Number& value) {
    return (!function.low || *function.low <= value) && (!function.high || value <= *function.high);
}

bool is_in_range(const Model& model, const Readings& readings) {
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        if (!is_in_range(model.function_of(sensor), readings[sensor])) {
            return false;
        }
    }
    return true;
}

bool is_possible(const Model& model, const Readings& readings) {
    Values values(model, readings);
    const auto holds = [&](const Assumption& assumption) { return values.of(assumption.condition).is_true(); };
    return is_in_range(model, readings) && std::ranges::all_of(model.assumptions, holds);
}

Situation step(const Model& model, const Activation& before, const Readings& readings,
               const std::vector<std::size_t>* only) {
    Situation after{readings, Activation(model.restrictions.size())};
    after.limits.resize(model.targets());
    Values values(model, readings);
    for (std::size_t place = 0; place < (only != nullptr ? only->size() : model.restrictions.size()); ++place) {
        const std::size_t r = only != nullptr ? (*only)[place] : place;
        const Restriction& restriction = model.restrictions[r];
        const auto value_of = [&](ExprId expr, std::optional<std::size_t> limit = {}) {
            const Value value = values.of(expr);
            if (value.is_undefined()) {
                after.zero_divisors.push_back({r, limit, value.division});
            }
            return value;
        };
        const Value on = value_of(restriction.activation);
        after.active[r] = on.is_undefined() || on.is_true() ||
                          (restriction.deactivation && before[r] && !value_of(*restriction.deactivation).is_true());
        if (!after.active[r]) {
            continue;
        }
        for (const std::size_t l : restriction.limits) {
            const Limit& limit = model.limits[l];
            const Value value = value_of(limit.value, l);
            for (const Target target : limit.targets) {
                tighten(after.limits[target.number()][static_cast<std::size_t>(limit.kind)],
                        value.is_undefined() ? zero : *value.number, l);
            }
        }
    }
    return after;
}

std::optional<Number> evaluate(const Model& model, ExprId expr, const Situation& situation) {
    Values values(model, situation.readings, &situation);
    const Value value = values.of(expr);
    return value.is_undefined() ? std::nullopt : std::optional(*value.number);
}

Vector output(const Situation& situation, Target target, const Vector& request) {
    if (!std::ranges::all_of(request, [](double part) { return std::isfinite(part); }) || request == Vector{}) {
        return {};
    }
    // Scaled first, since the length of a finite request may be too large for a double.
    const double largest = std::max({std::abs(request[0]), std::abs(request[1]), std::abs(request[2])});
    const Number length =
        Number(largest) * Number(std::hypot(request[0] / largest, request[1] / largest, request[2] / largest));
    Number share = 1;
    if (const auto& limit = situation.in_force(target, Kind::absolute)) {
        share = std::min<Number>(share, limit->value / length);
    }
    if (const auto& limit = situation.in_force(target, Kind::relative)) {
        share = std::min(share, limit->value);
    }
    share = std::max(share, zero);
    return {nearest_double(share * request[0]), nearest_double(share * request[1]), nearest_double(share * request[2])};
}

double nearest_double(const Number& number) {
    const double inner = number.get_d();  // rounded towards zero
    const double outer = std::nextafter(inner, number < 0 ? -HUGE_VAL : HUGE_VAL);
    return std::isfinite(inner) && std::isfinite(outer) && abs(outer - number) < abs(inner - number) ? outer : inner;
}

}  // namespace lockstep::motion
