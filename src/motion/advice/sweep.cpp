#include "motion/advice/sweep.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "motion/advice/assembly.hpp"
#include "motion/language/interpreter.hpp"

namespace lockstep::motion {
namespace {

using Op = Expr::Op;
using Point = Plot::Point;

constexpr int even_steps = 32;
constexpr int least_width = 10;  // in base units

/// A model of nothing but the limits of a plot, on one target, so that a step is quick.
class Excerpt {
  public:
    Excerpt(const Plot& plot, const Model& whole, const Numbers& limits, const Readings& base) : kind_(plot.kind) {
        Assembly assembly;
        assembly.take_from(whole);
        moving_[assembly.sensor(plot.sensor)] = 0;
        for (const auto& [sensor, offset] : plot.following) {
            moving_[assembly.sensor(sensor)] = offset;
        }
        for (const std::size_t limit : limits) {
            const std::size_t number = assembly.limit(limit);
            assembly.model.limits[number].targets = {Target()};
            origins_.resize(assembly.model.limits.size());
            origins_[number].push_back(limit);
        }
        for (const std::size_t sensor : assembly.sensors_taken()) {
            readings_.resize(assembly.model.sensors.size());
            readings_[assembly.sensor(sensor)] = base[sensor];
        }
        model_ = std::move(assembly.model);
        model_.objects.resize(1);
        active_.resize(model_.restrictions.size());
        was_ever_active_ = active_;
    }

    bool has_hysteresis() const {
        return std::ranges::any_of(model_.restrictions,
                                   [](const Restriction& one) { return one.deactivation.has_value(); });
    }

    /// Where a comparison, a choice or a divisor turns, or a limit leaves its range, if those are straight lines.
    std::set<Number> corners() {
        std::set<Number> roots;
        for (const int start : {1, 1000}) {
            const std::array<Situation, 2> at{{{readings_at(start)}, {readings_at(2 * start)}}};
            const auto meet = [&](ExprId a, std::optional<ExprId> b, int level) {
                std::array<Number, 2> gaps;
                for (std::size_t end = 0; end < gaps.size(); ++end) {
                    gaps[end] = evaluate(model_, a, at[end]).value_or(0) -
                                (b ? evaluate(model_, *b, at[end]).value_or(0) : Number(level));
                }
                if (gaps[0] != gaps[1]) {
                    roots.insert(start + start * gaps[0] / (gaps[0] - gaps[1]));
                }
            };
            for (const Expr& expr : model_.exprs) {
                if (expr.op == Op::abs || expr.op == Op::divide) {
                    meet(expr.operands.back(), std::nullopt, 0);
                } else if (std::ranges::count(std::array{Op::less, Op::less_equal, Op::equal, Op::min, Op::max},
                                              expr.op) > 0) {
                    meet(expr.operands.front(), expr.operands.back(), 0);
                }
            }
            for (const Limit& limit : model_.limits) {
                meet(limit.value, std::nullopt, 0);
            }
        }
        return roots;
    }

    Point step_to(const Number& reading) {
        Situation situation = step(model_, active_, readings_at(reading));
        active_ = std::move(situation.active);
        std::transform(active_.begin(), active_.end(), was_ever_active_.begin(), was_ever_active_.begin(),
                       std::logical_or());
        const std::optional<InForce>& least = situation.in_force({}, kind_);
        return least ? Point{reading, least->value, origins_[least->limits.front()].front()} : Point{reading};
    }

    Numbers limits_seen() const {
        Numbers seen;
        for (std::size_t limit = 0; limit < origins_.size(); ++limit) {
            if (was_ever_active_[model_.limits[limit].restriction]) {
                seen.insert(seen.end(), origins_[limit].begin(), origins_[limit].end());
            }
        }
        return as_set(std::move(seen));
    }

  private:
    const Readings& readings_at(const Number& reading) {
        for (const auto& [sensor, offset] : moving_) {
            const std::optional<Number>& low = model_.function_of(sensor).low;
            readings_[sensor] = reading + offset;
            readings_[sensor] = std::max(readings_[sensor], low.value_or(readings_[sensor]));
        }
        return readings_;
    }

    Kind kind_;
    Model model_;
    std::map<std::size_t, Number> moving_;
    std::vector<Numbers> origins_;  // of each limit
    Readings readings_;
    Activation active_;
    Activation was_ever_active_;
};

/// The corners, with readings just beside them and some between.
std::set<Number> samples(std::set<Number> corners, const Function& function) {
    const auto is_outside = [&](const Number& x) {
        return x < function.low.value_or(x) || x > function.high.value_or(x);
    };
    corners.insert(function.low.value_or(0));
    corners.insert(function.high.value_or(*corners.rbegin()));
    std::erase_if(corners, is_outside);
    const Number margin = std::max<Number>(*corners.rbegin() - *corners.begin(), least_width) / 4;
    const Number from = function.low.value_or(*corners.begin() - margin);
    const Number width = function.high.value_or(*corners.rbegin() + margin) - from;
    std::set<Number> all = corners;
    for (const Number& corner : corners) {
        all.insert({corner - width / 4096, corner + width / 4096});
    }
    for (int step = 0; step <= even_steps; ++step) {
        all.insert(from + width * step / even_steps);
    }
    std::erase_if(all, is_outside);
    return all;
}

bool is_between(const Point& a, const Point& b, const Point& c) {
    if (!a.value || !b.value || !c.value) {
        return !a.value && !b.value && !c.value;
    }
    return a.limit == b.limit && b.limit == c.limit &&
           (*b.value - *a.value) * (c.reading - b.reading) == (*c.value - *b.value) * (b.reading - a.reading);
}

void extend(std::vector<Point>& curve, Point point) {
    if (curve.size() >= 2 && is_between(curve[curve.size() - 2], curve.back(), point)) {
        curve.pop_back();
    }
    curve.push_back(std::move(point));
}

}  // namespace

Numbers sweep(Plot& plot, const Model& model, const Numbers& limits, const Readings& base, bool shows_base) {
    Excerpt excerpt(plot, model, limits, base);
    std::set<Number> corners = excerpt.corners();
    if (shows_base) {
        corners.insert(base[plot.sensor]);
    }
    const std::set<Number> readings = samples(std::move(corners), model.function_of(plot.sensor));
    for (const Number& reading : std::views::reverse(readings)) {
        poll_current_budget();
        extend(plot.falling, excerpt.step_to(reading));
    }
    if (excerpt.has_hysteresis()) {
        for (const Number& reading : readings) {
            poll_current_budget();
            extend(plot.rising, excerpt.step_to(reading));
        }
        if (std::ranges::equal(plot.rising, std::views::reverse(plot.falling))) {
            plot.rising.clear();
        }
    }
    return excerpt.limits_seen();
}

}  // namespace lockstep::motion
