// A plot holds all sensors but one pair still. They start with their usual readings, where most restrictions rest. A
// limit that is never active that way, or a witness that is on no curve, gets a plot with other readings.

#include "motion/advice/plots.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "motion/advice/sweep.hpp"
#include "motion/check/confirm.hpp"

namespace lockstep::motion {
namespace {

bool passes_through(const std::vector<Plot::Point>& curve, const Plot::Point& point) {
    const auto spans = [&](const Plot::Point& a, const Plot::Point& b) {
        return a.value && b.value && a.limit == point.limit &&
               (point.reading - a.reading) * (point.reading - b.reading) <= 0 &&
               (*point.value - *a.value) * (b.reading - a.reading) ==
                   (*b.value - *a.value) * (point.reading - a.reading);
    };
    return std::ranges::adjacent_find(curve, spans) != curve.end() || std::ranges::count(curve, point) > 0;
}

class Plotter {
  public:
    Plotter(Target target, Explorer& explorer)
        : explorer_(explorer), dependencies_(explorer.now().dependencies()), model_(dependencies_.model()) {
        const Situation usual = rest_;
        for (const std::size_t limit : dependencies_.limits_on(target)) {
            read_for_[limit] = dependencies_.read_for(limit);
            if (evaluate(model_, model_.restrictions[model_.limits[limit].restriction].activation, usual) != 0) {
                usually_active_.insert(limit);
                bring_to_rest(limit);
            }
        }
    }

    std::vector<Plot> plots;

    void show_limits() {
        std::set<std::pair<Kind, std::size_t>> tried;
        for (const auto& [limit, sensors] : read_for_) {
            for (const std::size_t sensor : axes_of(limit)) {
                if (tried.emplace(model_.limits[limit].kind, dependencies_.group_of(sensor).front()).second) {
                    add(limit, sensor, approaching(sensor), false);
                }
            }
        }
        for (const auto& [limit, sensors] : read_for_) {
            for (const std::size_t sensor : axes_of(limit)) {
                if (!shown_.contains({limit, dependencies_.group_of(sensor).front()})) {
                    add_where_active(limit, sensor);
                }
            }
        }
    }

    void mark(std::size_t number, Pattern pattern, const Witness& witness) {
        const std::size_t limit = witness.limits.back();
        Numbers axes = axes_of(limit);
        std::erase_if(axes, [&](std::size_t sensor) {
            return pattern == Pattern::monotone && (*witness.closer)[sensor] == witness.run.back()[sensor];
        });
        const Situation last{witness.run.back()};
        const Number value = evaluate(model_, model_.limits[limit].value, last).value_or(0);
        const auto has_it = [&](const Plot& plot) {
            const Plot::Point point{last.readings[plot.sensor], value, limit};
            return std::ranges::count(axes, plot.sensor) > 0 &&
                   (passes_through(plot.falling, point) || passes_through(plot.rising, point));
        };
        const std::size_t place = std::ranges::find_if(plots, has_it) - plots.begin();
        if (place < plots.size() || (!axes.empty() && add(limit, axes.front(), last.readings, true))) {
            plots[place].marks.push_back({number, {last.readings[plots[place].sensor], value, limit}});
        }
    }

  private:
    /// One sensor of each pair, if possible one that the value reads.
    Numbers axes_of(std::size_t limit) const {
        Numbers sensors = dependencies_.read_by(model_.limits[limit].value);
        sensors.insert(sensors.end(), read_for_.at(limit).begin(), read_for_.at(limit).end());
        std::set<std::size_t> groups;
        std::erase_if(
            sensors, [&](std::size_t sensor) { return !groups.insert(dependencies_.group_of(sensor).front()).second; });
        return sensors;
    }

    /// The top of a range, such as a table's height, may be where a restriction hides the others.
    void bring_to_rest(std::size_t limit) {
        const ExprId activation = model_.restrictions[model_.limits[limit].restriction].activation;
        for (const std::size_t sensor : dependencies_.read_by(activation)) {
            const Function& function = model_.function_of(sensor);
            if (function.high && evaluate(model_, activation, rest_) != 0) {
                Number before =
                    std::exchange(rest_.readings[sensor],
                                  (function.low.value_or(std::min<Number>(0, *function.high)) + *function.high) / 2);
                if (evaluate(model_, activation, rest_) != 0) {
                    rest_.readings[sensor] = std::move(before);
                }
            }
        }
    }

    /// The user asks for the pair to be a millimetre closer than it is.
    Readings approaching(std::size_t sensor) const {
        Readings readings = rest_.readings;
        for (const std::size_t other : dependencies_.pair_of(sensor)) {
            readings[other] = explorer_.usual()[sensor] + (model_.is_user_dependent(other) ? 0 : 1);
        }
        return readings;
    }

    void add_where_active(std::size_t limit, std::size_t sensor) {
        try {
            const Formula goal = explorer_.now().switches_on(model_.limits[limit].restriction);
            if (const std::optional<Run> run = explorer_.find(dependencies_.slice({limit}), goal)) {
                add(limit, sensor, run->back(), true);
            }
        } catch (const Undecided&) {
            return;  // the warning about its masking says so
        }
    }

    /// Of `base` only the readings count that this limit or a usually active one depends on. A plot without any limit
    /// is dropped, unless it `shows_base`.
    bool add(std::size_t limit, std::size_t sensor, const Readings& base, bool shows_base) {
        const Numbers group = dependencies_.group_of(sensor);
        const auto is_moving = [&](std::size_t other) { return std::ranges::count(group, other) > 0; };
        Plot plot{model_.limits[limit].kind, sensor};
        Readings readings = explorer_.usual();
        readings[sensor] = base[sensor];
        Numbers unusual = group;
        Numbers relevant = read_for_.at(limit);
        for (const std::size_t other : usually_active_) {
            if (model_.limits[other].kind == plot.kind) {
                relevant.insert(relevant.end(), read_for_.at(other).begin(), read_for_.at(other).end());
            }
        }
        for (const std::size_t other : relevant) {
            if (!is_moving(other) && base[other] != readings[other]) {
                plot.fixed.emplace_back(other, readings[other] = base[other]);
                unusual.push_back(other);
            }
        }
        Numbers limits;
        Numbers read;
        for (const auto& [other, sensors] : read_for_) {
            if (model_.limits[other].kind == plot.kind &&
                (usually_active_.contains(other) || std::ranges::find_first_of(sensors, unusual) != sensors.end())) {
                limits.push_back(other);
                std::ranges::copy_if(sensors, std::back_inserter(read), is_moving);
            }
        }
        for (const std::size_t other : as_set(std::move(read))) {
            if (other != sensor) {
                plot.following.emplace_back(other, base[other] - base[sensor]);
            }
        }
        const Numbers seen = sweep(plot, model_, limits, readings, shows_base);
        for (const std::size_t other : seen) {
            shown_.emplace(other, group.front());
        }
        if (seen.empty() && !shows_base) {
            return false;
        }
        plots.push_back(std::move(plot));
        return true;
    }

    Explorer& explorer_;
    const Dependencies& dependencies_;
    const Model& model_;
    std::map<std::size_t, Numbers> read_for_;  // each limit on the target
    Situation rest_{explorer_.usual()};        // only its readings
    std::set<std::size_t> usually_active_;
    std::set<std::pair<std::size_t, std::size_t>> shown_;  // a limit, against the first sensor of a group
};

}  // namespace

std::vector<Plot> plots_of(Target target, const std::vector<Violation>& violations, Explorer& explorer) {
    Plotter plotter(target, explorer);
    plotter.show_limits();
    for (std::size_t number = 0; number < violations.size(); ++number) {
        if (const Violation& violation = violations[number]; std::ranges::count(violation.targets, target) > 0) {
            plotter.mark(number, violation.pattern, *violation.witness);
        }
    }
    std::ranges::stable_sort(plotter.plots, std::greater(), [](const Plot& plot) { return !plot.marks.empty(); });
    return std::move(plotter.plots);
}

}  // namespace lockstep::motion
