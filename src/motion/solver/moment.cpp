#include "motion/solver/moment.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "motion/language/words.hpp"

namespace lockstep::motion {

Moment::Moment(const Dependencies& dependencies, Formulas& formulas, Leaves reading, Leaves was_active)
    : dependencies_(dependencies), f_(formulas), reading_(std::move(reading)), was_active_(std::move(was_active)) {}

Moment::Moment(const Dependencies& dependencies, Formulas& formulas, const std::string& suffix)
    : Moment(
          dependencies, formulas,
          [&, suffix](std::size_t sensor) {
              return formulas.real(spell_sensor(dependencies.model(), sensor) + suffix);
          },
          [&, suffix](std::size_t restriction) {
              return formulas.boolean("was " + dependencies.model().restrictions[restriction].name + suffix);
          }) {}

Formula Moment::reading(std::size_t sensor) {
    const auto known = readings_.find(sensor);
    return known != readings_.end() ? known->second : readings_.emplace(sensor, reading_(sensor)).first->second;
}

Formula Moment::was_active(std::size_t restriction) {
    const auto known = were_active_.find(restriction);
    return known != were_active_.end() ? known->second
                                       : were_active_.emplace(restriction, was_active_(restriction)).first->second;
}

Formula Moment::possible(const Slice& slice) {
    std::vector<Formula> facts;
    for (const std::size_t sensor : slice.sensors) {
        const Function& function = model().function_of(sensor);
        facts.push_back(function.low ? f_.less_equal(f_.number(*function.low), reading(sensor)) : Formulas::yes);
        facts.push_back(function.high ? f_.less_equal(reading(sensor), f_.number(*function.high)) : Formulas::yes);
    }
    for (const std::size_t assumption : slice.assumptions) {
        facts.push_back(holds(model().assumptions[assumption].condition));
    }
    return f_.all(std::move(facts));
}

Moment::Meaning Moment::meaning(ExprId expr) {
    if (const auto known = meanings_.find(expr); known != meanings_.end()) {
        return known->second;
    }
    const Expr& node = model().exprs[expr];
    const bool stops_early = node.op == Expr::Op::conjunction || node.op == Expr::Op::disjunction;
    std::vector<Formula> values;
    std::vector<Formula> faults;
    for (const ExprId operand : node.operands) {
        const Meaning part = meaning(operand);
        if (part.undefined != Formulas::no) {
            const Formula is_reached = !stops_early                       ? Formulas::yes
                                       : node.op == Expr::Op::conjunction ? f_.all(values)
                                                                          : f_.negation(f_.any(values));
            faults.push_back(f_.all({is_reached, part.undefined}));
        }
        values.push_back(part.value);
    }
    if (node.op == Expr::Op::divide) {
        faults.push_back(f_.equal(values[1], f_.number(0)));
    }
    const Meaning whole{operation(node, values), f_.any(std::move(faults))};
    return meanings_[expr] = whole;
}

Formula Moment::operation(const Expr& expr, const std::vector<Formula>& operands) {
    switch (expr.op) {
        case Expr::Op::number:
            return f_.number(expr.number);
        case Expr::Op::sensor:
            return reading(expr.index);
        case Expr::Op::negative:
            return f_.negative(operands[0]);
        case Expr::Op::add:
            return f_.add(operands[0], operands[1]);
        case Expr::Op::subtract:
            return f_.subtract(operands[0], operands[1]);
        case Expr::Op::multiply:
            return f_.multiply(operands[0], operands[1]);
        case Expr::Op::divide:
            return f_.divide(operands[0], operands[1]);
        case Expr::Op::min:
        case Expr::Op::max:
            return std::accumulate(operands.begin() + 1, operands.end(), operands[0], [&](Formula a, Formula b) {
                return f_.choice(f_.is(f_.less(a, b), expr.op == Expr::Op::min), a, b);
            });
        case Expr::Op::abs:
            return f_.choice(f_.less(operands[0], f_.number(0)), f_.negative(operands[0]), operands[0]);
        case Expr::Op::less:
            return f_.less(operands[0], operands[1]);
        case Expr::Op::less_equal:
            return f_.less_equal(operands[0], operands[1]);
        case Expr::Op::equal:
            return f_.equal(operands[0], operands[1]);
        case Expr::Op::negation:
            return f_.negation(operands[0]);
        case Expr::Op::conjunction:
            return f_.all(operands);
        case Expr::Op::disjunction:
            return f_.any(operands);
        case Expr::Op::active:
            return active(expr.index);
        case Expr::Op::below:
        case Expr::Op::at_most:
            break;
    }
    return some_below(dependencies_.limits_on(Target::numbered(expr.index)), expr.kind, operands[0],
                      expr.op == Expr::Op::at_most);
}

Formula Moment::switches_on(std::size_t restriction) {
    const ExprId activation = model().restrictions[restriction].activation;
    return f_.any({undefined(activation), value(activation)});
}

Formula Moment::switches_off(std::size_t restriction) {
    const std::optional<ExprId> deactivation = model().restrictions[restriction].deactivation;
    return f_.all({f_.negation(switches_on(restriction)), deactivation ? holds(*deactivation) : Formulas::yes});
}

Formula Moment::active(std::size_t restriction) {
    const std::optional<ExprId> deactivation = model().restrictions[restriction].deactivation;
    return f_.any({switches_on(restriction),
                   deactivation ? f_.all({was_active(restriction), f_.negation(holds(*deactivation))}) : Formulas::no});
}

Formula Moment::limit(std::size_t limit) {
    const Meaning given = meaning(model().limits[limit].value);
    return f_.choice(given.undefined, f_.number(0), given.value);
}

/// As a balanced tree, since a target may have thousands of limits.
Least Moment::least(const Numbers& limits, Kind kind) {
    std::vector<Least> level;
    for (const std::size_t number : limits) {
        if (model().limits[number].kind == kind) {
            level.push_back({applies(number), limit(number)});
        }
    }
    for (std::size_t next = 0; next + 1 < level.size(); next += 2) {
        const Least a = level[next];
        const Least b = level[next + 1];
        const Formula takes_a = f_.all({a.exists, f_.implies(b.exists, f_.less_equal(a.value, b.value))});
        level.push_back({f_.any({a.exists, b.exists}), f_.choice(takes_a, a.value, b.value)});
    }
    return level.empty() ? Least{Formulas::no, f_.number(0)} : level.back();
}

Formula Moment::is_least(std::size_t limit, const Numbers& rivals) {
    return f_.all(
        {applies(limit), f_.negation(some_below(rivals, model().limits[limit].kind, this->limit(limit), false))});
}

Formula Moment::some_below(const Numbers& limits, Kind kind, Formula bound, bool or_equal) {
    std::vector<Formula> ways;
    for (const std::size_t number : limits) {
        if (model().limits[number].kind == kind) {
            const Formula given = limit(number);
            ways.push_back(f_.all({applies(number), or_equal ? f_.less_equal(given, bound) : f_.less(given, bound)}));
        }
    }
    return f_.any(std::move(ways));
}

}  // namespace lockstep::motion
