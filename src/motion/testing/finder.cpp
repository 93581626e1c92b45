// Z3's solutions are fractions that tend to lie on boundaries. They are rounded a sensor at a time, for as long as the
// goal holds. Where that is not enough, Z3 is asked again with what was learned.

#include "motion/testing/finder.hpp"
#include "motion/language/expressions.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace lockstep::motion {
namespace {

using FormulaOp = Formulas::Op;

constexpr int most_decimals = 6;
constexpr int most_tries = 12;

/// The value of a formula without quantifiers, as its variables change. A condition is 0 or 1.
class Valuation {
  public:
    Valuation(const Formulas& formulas, Formula whole) : f_(formulas), parts_{whole}, places_{{whole, 0}} {
        for (std::size_t next = 0; next < parts_.size(); ++next) {  // NOLINT(modernize-loop-convert): they grow
            std::ranges::copy_if(f_[parts_[next]].operands, std::back_inserter(parts_),
                                 [&](Formula operand) { return places_.emplace(operand, 0).second; });
        }
        std::ranges::sort(parts_);
        for (const Formula part : parts_) {
            places_[part] = values_.size();
            values_.push_back(f_[part].number);
        }
        is_fresh_.assign(parts_.size(), true);
    }

    const std::vector<Formula>& parts() const { return parts_; }

    void set(Formula variable, const Number& value) {
        values_[places_.at(variable)] = value;
        is_fresh_[places_.at(variable)] = true;
    }

    bool holds() {
        for (std::size_t place = 0; place < parts_.size(); ++place) {
            const Formulas::Node& node = f_[parts_[place]];
            if (is_fresh_[place] ||
                std::ranges::any_of(node.operands, [&](Formula operand) { return is_fresh_[places_.at(operand)]; })) {
                work_out(node, values_[place]);
                is_fresh_[place] = true;
            }
        }
        is_fresh_.assign(parts_.size(), false);
        return values_.back() != 0;
    }

  private:
    void work_out(const Formulas::Node& node, Number& value) const {
        const auto at = [&](std::size_t operand) -> const Number& {
            return values_[places_.at(node.operands[operand])];
        };
        const auto is_true = [&](Formula operand) { return values_[places_.at(operand)] != 0; };
        const auto truth = [&](bool holds) { value = holds ? 1 : 0; };
        switch (node.op) {
            case FormulaOp::add:
                value = at(0) + at(1);
                return;
            case FormulaOp::multiply:
                value = at(0) * at(1);
                return;
            case FormulaOp::divide:
                value = at(1) == 0 ? at(1) : Number(at(0) / at(1));
                return;
            case FormulaOp::choice:
                value = at(at(0) != 0 ? 1 : 2);
                return;
            case FormulaOp::less:
                return truth(at(0) < at(1));
            case FormulaOp::less_equal:
                return truth(at(0) <= at(1));
            case FormulaOp::equal:
                return truth(at(0) == at(1));
            case FormulaOp::negation:
                return truth(at(0) == 0);
            case FormulaOp::all:
                return truth(std::ranges::all_of(node.operands, is_true));
            case FormulaOp::any:
                return truth(std::ranges::any_of(node.operands, is_true));
            default:
                return;
        }
    }

    const Formulas& f_;
    std::vector<Formula> parts_;
    absl::flat_hash_map<Formula, std::size_t> places_;
    std::vector<Number> values_;
    std::vector<bool> is_fresh_;  // changed since `holds`
};

/// Decimals around a value, the shortest first.
std::vector<Number> decimals_near(const Number& value, int most) {
    std::vector<Number> all;
    for (int decimals = -1; decimals <= most; ++decimals) {
        const Number nearest = rounded(value, decimals);
        const Number unit = power_of_ten(-decimals);
        all.insert(all.end(), {nearest, nearest + unit, nearest - unit});
    }
    return all;
}

}  // namespace

Finder::Finder(const Dependencies& dependencies, Solver& solver)
    : dependencies_(dependencies),
      solver_(solver),
      f_(solver.formulas),
      rounding_(dependencies.model()),
      rest_(Explorer(dependencies, solver).usual()),
      all_(dependencies, f_) {
    for (std::size_t sensor = 0; sensor < rest_.size(); ++sensor) {
        sensors_.emplace(all_.reading(sensor), sensor);
        rest_[sensor] = rounded(rest_[sensor], most_decimals);
    }
    for (const Group& group : independent_groups(dependencies)) {
        focus(group);
        Formula calm = near_->possible(dependencies.slice({}, {}, group.sensors));
        const auto require = [&](Formula more) {
            const Found found = find_near([&](Moment&) { return f_.all({calm, more}); }, Formulas::yes);
            calm = found ? f_.all({calm, more}) : calm;
            rest_ = found ? found.readings : rest_;
            return static_cast<bool>(found);
        };
        std::vector<Formula> off(group.restrictions.size());
        std::ranges::transform(group.restrictions, off.begin(), [&](std::size_t r) { return near_->switches_off(r); });
        if (!require(f_.all(off))) {
            require(Formulas::yes);
            std::ranges::for_each(off, require);
        }
    }
}

void Finder::focus(const Group& group) {
    group_ = group;
    const auto was_active = [this](std::size_t restriction) {
        return std::ranges::binary_search(group_.restrictions, restriction) ? all_.was_active(restriction)
                                                                            : Formulas::no;
    };
    const auto own_reading = [this](std::size_t sensor) {
        return std::ranges::binary_search(group_.sensors, sensor) ? all_.reading(sensor) : f_.number(rest_[sensor]);
    };
    near_.emplace(dependencies_, f_, own_reading, was_active);
    wide_.emplace(dependencies_, f_, [this](std::size_t sensor) { return all_.reading(sensor); }, was_active);
}

Formula Finder::starts_in(const State& state) {
    std::vector<Formula> facts(state.size());
    for (std::size_t member = 0; member < state.size(); ++member) {
        facts[member] = f_.is(all_.was_active(group_.restrictions[member]), state[member]);
    }
    return f_.all(std::move(facts));
}

Formula Finder::ends_in(Moment& moment, const State& state) const {
    std::vector<Formula> facts(state.size());
    for (std::size_t member = 0; member < state.size(); ++member) {
        facts[member] = moment.formulas().is(moment.active(group_.restrictions[member]), state[member]);
    }
    return moment.formulas().all(std::move(facts));
}

/// The goal, and its readings are possible.
Formula Finder::possibly(Moment& moment, Formula goal) {
    const Valuation valuation(f_, goal);
    Numbers read;
    for (const Formula part : valuation.parts()) {
        if (f_[part].op == FormulaOp::real) {
            read.push_back(sensors_.at(part));
        }
    }
    return f_.all({goal, moment.possible(dependencies_.slice({}, {}, std::move(read)))});
}

Finder::Found Finder::find(const Wish& wish, Formula start) {
    Found near = find_near(wish, start);
    if (near || (dependencies_.model().assumptions.empty() && wish(*near_) == wish(*wide_))) {
        return near;
    }
    return solve(*wide_, wish, start);
}

bool Finder::rules_out(const Wish& wish, Formula start) try {
    return !solver_.allows({start, possibly(*wide_, wish(*wide_))});
} catch (const Undecided&) {
    return false;
}

Finder::Found Finder::solve(Moment& moment, const Wish& wish, Formula start) try {
    Formula goal = wish(moment);
    for (int tries = 0; tries < most_tries; ++tries) {
        goal = possibly(moment, goal);
        if (!solver_.allows({start, goal})) {
            return {tries == 0 ? Outcome::impossible : Outcome::too_narrow};
        }
        Found found{Outcome::found, rest_};
        for (const std::size_t restriction : group_.restrictions) {
            found.before.push_back(solver_.holds(all_.was_active(restriction)));
        }
        const Formula lesson = tidy(moment, goal, found);
        if (lesson == Formulas::yes) {
            return found;
        }
        goal = f_.all({goal, lesson});
    }
    return {Outcome::too_narrow};
} catch (const Undecided&) {
    return {Outcome::undecided};
}

/// Rounds the last solution. Unless that gives fit readings, it returns what the next solution must meet.
Formula Finder::tidy(Moment& moment, Formula goal, Found& found) {
    Valuation valuation(f_, goal);
    std::vector<Formula> variables;
    for (const Formula part : valuation.parts()) {
        if (f_[part].op == FormulaOp::real) {
            variables.push_back(part);
            found.readings[sensors_.at(part)] = solver_.value(part);
            valuation.set(part, found.readings[sensors_.at(part)]);
        } else if (f_[part].op == FormulaOp::boolean) {
            valuation.set(part, solver_.holds(part) ? 1 : 0);
        }
    }
    const auto take = [&](Formula variable, const Number& value) {
        Number& reading = found.readings[sensors_.at(variable)];
        valuation.set(variable, value);
        const bool fits = valuation.holds();
        reading = fits ? value : reading;
        valuation.set(variable, reading);
        return fits;
    };
    std::erase_if(variables, [&](Formula variable) { return take(variable, rest_[sensors_.at(variable)]); });
    for (const Formula variable : variables) {
        const std::vector<Number> values = decimals_near(found.readings[sensors_.at(variable)], most_decimals);
        if (std::ranges::none_of(values, [&](const Number& value) { return take(variable, value); })) {
            std::vector<Formula> choices(values.size());
            std::ranges::transform(values, choices.begin(),
                                   [&](const Number& value) { return f_.equal(variable, f_.number(value)); });
            return f_.any(std::move(choices));
        }
    }
    rounding_.assume(found.readings);
    const std::optional<ExprId> doubt = rounding_.doubt();
    if (!doubt) {
        return Formulas::yes;
    }
    const Expr& expr = dependencies_.model().exprs[*doubt];
    const Formula gap = is_comparison(expr)
                            ? f_.subtract(moment.value(expr.operands[0]), moment.value(expr.operands[1]))
                            : moment.value(*doubt);
    const Formula margin = f_.number(Number(1, 1000));
    const Formula is_apart = f_.any({f_.less_equal(margin, gap), f_.less_equal(margin, f_.negative(gap))});
    // A doubt that no free sensor can end is in another group that is still on its way to rest, or in constants.
    return f_[gap].op == FormulaOp::number ? Formulas::yes : is_apart;
}

}  // namespace lockstep::motion
