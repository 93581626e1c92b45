#include "motion_check/naive.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::motion::twin {
namespace {

bool is_on(const Limit& limit, Target target) { return std::ranges::count(limit.targets, target) > 0; }

Kind kind_of(Pattern range) { return range == Pattern::absolute_range ? Kind::absolute : Kind::relative; }

bool is_outside(Kind kind, const Number& value) { return value < 0 || (kind == Kind::relative && value > 1); }

void add_givers(const Model& model, const InForce& in_force, Culprits& culprits) {
    for (const std::size_t limit : in_force.limits) {
        culprits.insert(model.limits[limit].restriction);
    }
}

/// Only restrictions with a `deactivation` remember anything.
Activation memory_of(const Model& model, Activation active) {
    for (std::size_t index = 0; index < active.size(); ++index) {
        active[index] = active[index] && model.restrictions[index].deactivation;
    }
    return active;
}

}  // namespace

Culprits culprits_in(const Model& model, Pattern pattern, Target target, const Situation& situation) {
    Culprits culprits;
    if (pattern == Pattern::defined) {
        for (const ZeroDivisor& zero : situation.zero_divisors) {
            for (const std::size_t limit : model.restrictions[zero.restriction].limits) {
                if (zero.limit.value_or(limit) == limit && is_on(model.limits[limit], target)) {
                    culprits.insert(zero.restriction);
                }
            }
        }
    } else if (const auto& limit = situation.in_force(target, kind_of(pattern));
               limit && is_outside(kind_of(pattern), limit->value)) {
        add_givers(model, *limit, culprits);
    }
    return culprits;
}

Culprits culprits_of_rise(const Model& model, Target target, const Situation& far, const Situation& close) {
    Culprits culprits;
    for (const Kind kind : kinds) {
        const auto& before = far.in_force(target, kind);
        const auto& after = close.in_force(target, kind);
        if (before && (!after || after->value > before->value)) {
            add_givers(model, *before, culprits);
        }
    }
    return culprits;
}

Culprits culprits_of_stop(const Model& model, Target target, const Situation& situation) {
    Culprits culprits;
    for (const Kind kind : kinds) {
        if (const auto& limit = situation.in_force(target, kind); limit && limit->value <= 0) {
            add_givers(model, *limit, culprits);
        }
    }
    return culprits;
}

Readings closer(const Model& model, Readings readings, const Numbers& pair, const Number& amount) {
    for (std::size_t index = 0; index < readings.size(); ++index) {
        if (model.sensors[index].function == 0 && std::ranges::is_permutation(model.sensors[index].objects, pair)) {
            readings[index] -= amount;
        }
    }
    return readings;
}

std::vector<Readings> variations(const Model& model, const Readings& base, bool only_user_dependent,
                                 const std::vector<Number>& values) {
    std::vector<Readings> all{base};
    for (std::size_t sensor = 0; sensor < base.size(); ++sensor) {
        if (only_user_dependent && !model.is_user_dependent(sensor)) {
            continue;
        }
        for (Readings readings : std::exchange(all, {})) {
            for (const Number& value : values) {
                readings[sensor] = value;
                all.push_back(readings);
            }
        }
    }
    std::erase_if(all, [&](const Readings& readings) { return !is_possible(model, readings); });
    return all;
}

bool is_witness(const Model& model, const Property& property, const Situation& situation) {
    return (evaluate(model, property.condition, situation) == Number(1)) == property.is_goal;
}

Naive::Naive(const Model& model, const Sample& sample)
    : model_(model), points_(variations(model, Readings(model.sensors.size()), false, sample.grid)) {
    std::set<Numbers> pairs;
    for (const Sensor& sensor : model.sensors) {
        if (sensor.function == 0) {
            pairs.insert(sensor.objects);
        }
    }
    for (std::size_t point = 0; point < points_.size(); ++point) {
        for (const Numbers& pair : pairs) {
            for (Readings near = closer(model, points_[point], pair, sample.grid[1]); is_in_range(model, near);
                 near = closer(model, std::move(near), pair, sample.grid[1])) {
                if (const auto found = std::ranges::lower_bound(points_, near);
                    found != points_.end() && *found == near) {
                    approaches_.emplace_back(point, found - points_.begin());
                }
            }
        }
        Readings predefined;
        for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
            if (!model.is_user_dependent(sensor)) {
                predefined.push_back(points_[point][sensor]);
            }
        }
        if (std::ranges::all_of(predefined,
                                [&](const Number& n) { return std::ranges::count(sample.coarse, n) > 0; })) {
            choices_[predefined].push_back(point);
        }
    }

    const std::size_t count = model.restrictions.size();
    for (std::size_t bits = 0; bits < std::size_t{1} << count; ++bits) {
        Activation state(count);
        for (std::size_t index = 0; index < count; ++index) {
            state[index] = (bits >> index & 1U) != 0;
        }
        if (state == memory_of(model, state)) {
            for (const Readings& readings : points_) {
                steps_[state].push_back(step(model, state, readings));
            }
        }
    }
    for (std::vector<Activation> open{Activation(count)}; !open.empty();) {
        const Activation state = open.back();
        open.pop_back();
        if (reachable_.insert(state).second) {
            for (const Situation& situation : steps_[state]) {
                open.push_back(memory_of(model, situation.active));
            }
        }
    }
}

std::set<Culprits> Naive::violations(const Result& instance, bool is_reachable) const {
    std::set<Culprits> found;
    for (const auto& [state, steps] : steps_) {
        if (reachable_.contains(state) == is_reachable) {
            add_violations(instance, steps, found);
        }
    }
    if (instance.pattern != Pattern::own) {
        found.erase(Culprits{});
    }
    return found;
}

void Naive::add_violations(const Result& instance, const Steps& steps, std::set<Culprits>& found) const {
    if (instance.pattern == Pattern::monotone) {
        for (const auto& [far, close] : approaches_) {
            found.insert(culprits_of_rise(model_, instance.target, steps[far], steps[close]));
        }
    } else if (instance.pattern == Pattern::deadlock) {
        for (const auto& [predefined, points] : choices_) {
            Culprits all;
            const bool is_stuck = std::ranges::all_of(points, [&](std::size_t point) {
                const Culprits some = culprits_of_stop(model_, instance.target, steps[point]);
                all.insert(some.begin(), some.end());
                return !some.empty();
            });
            found.insert(is_stuck ? all : Culprits{});
        }
    } else {
        for (const Situation& situation : steps) {
            if (instance.pattern != Pattern::own) {
                found.insert(culprits_in(model_, instance.pattern, instance.target, situation));
            } else if (is_witness(model_, model_.properties[instance.property], situation)) {
                found.emplace();
            }
        }
    }
}

bool Naive::has_masked_fault(const Result& instance) const {
    const std::set<Culprits> all = violations(instance);
    return std::ranges::any_of(model_.limits, [&](const Limit& limit) {
        const auto is_culprit = [&](const Culprits& some) { return some.contains(limit.restriction); };
        const auto is_broken = [&](const Situation& situation) {
            return situation.active[limit.restriction] &&
                   is_outside(limit.kind, evaluate(model_, limit.value, situation).value_or(0));
        };
        return !all.empty() && limit.kind == kind_of(instance.pattern) && is_on(limit, instance.target) &&
               std::ranges::none_of(all, is_culprit) && std::ranges::any_of(steps_.begin()->second, is_broken);
    });
}

}  // namespace lockstep::motion::twin
