#include "view/motion/gauges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "motion/advice/sweep.hpp"
#include "motion/language/words.hpp"
#include "motion/solver/far.hpp"

namespace lockstep::view {
namespace {

using motion::Kind;
using motion::Number;
using motion::Numbers;
using motion::Plot;
using motion::Readings;
using motion::Target;

/// The unit that the model has for a dimension, and how many of it a base unit is.
std::pair<std::string, Number> unit_of(const motion::Model& model, motion::Dimension dimension) {
    const std::string one = spell(model, 1, dimension);
    const std::size_t space = std::min(one.find(' '), one.size());
    return {one.substr(std::min(space + 1, one.size())), motion::read_number(one.substr(0, space)).value_or(1)};
}

/// For drawing. What is beyond floating point lies at its edge.
double drawn(const Number& value) {
    constexpr double huge = 1e100;
    return motion::nearest_double(std::clamp<Number>(value, -huge, huge));
}

}  // namespace

Gauges::Gauges(const motion::Model& model, const Origin& origin, Budget& budget)
    : model_(model), origin_(origin), dependencies_(model) {
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        const motion::Function& function = model.function_of(sensor);
        const auto [unit, scale] = unit_of(model, function.dimension);
        far_.push_back(motion::far_reading(function));
        sliders_.push_back({spell_sensor(model, sensor), unit, scale});
        sensors_.emplace(sliders_.back().name, sensor);
    }
    std::vector<Numbers> readers(model.sensors.size());
    for (std::size_t limit = 0; limit < model.limits.size(); ++limit) {
        for (const std::size_t sensor : dependencies_.read_for(limit)) {
            readers[dependencies_.group_of(sensor).front()].push_back(limit);
        }
    }
    start_ = far_;
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        budget.poll();
        if (dependencies_.group_of(sensor).front() == sensor) {
            choose_range(sensor, motion::as_set(std::move(readers[sensor])));
        }
    }
    try {
        if (!is_possible(model, start_)) {
            motion::Solver solver(budget);
            start_ = motion::Explorer(dependencies_, solver).usual();
        }
    } catch (const motion::Undecided&) {
        start_ = far_;  // the page names the assumptions that these do not meet
    }
}

Plot Gauges::sweep(Kind kind, std::size_t sensor, const Numbers& limits, const Readings& base) const {
    Plot plot{kind, sensor};
    for (const std::size_t other : dependencies_.group_of(sensor)) {
        if (other != sensor) {
            plot.following.emplace_back(other, base[other] - base[sensor]);
        }
    }
    motion::sweep(plot, model_, limits, base, limits.empty());
    return plot;
}

/// A slider spans the thresholds of the limits that read it. A distance starts beyond them, and the user asks for it to
/// be a millimetre closer. Any other reading starts in the middle.
void Gauges::choose_range(std::size_t sensor, const Numbers& limits) {
    const Plot plot = sweep(Kind::absolute, sensor, limits, far_);
    const Number& low = plot.falling.back().reading;
    const Number& reach = plot.falling.front().reading;
    const bool is_distance = !dependencies_.pair_of(sensor).empty();
    const Number high = is_distance ? Number(mpz_class(reach / 10) * 10 + 10) : reach;
    for (const std::size_t one : dependencies_.group_of(sensor)) {
        sliders_[one].low = low;
        sliders_[one].high = high;
        start_[one] = is_distance ? Number(high - (model_.is_user_dependent(one) ? 1 : 0)) : Number((low + high) / 2);
    }
}

std::string Gauges::spell_reading(std::size_t sensor, const Number& value) const {
    return motion::spell(value * sliders_[sensor].scale);
}

Json Gauges::description() const {
    Json json;
    for (const char* const list : {"sensors", "targets", "restrictions", "limits"}) {
        json[list] = Json::array();
    }
    for (std::size_t sensor = 0; sensor < sliders_.size(); ++sensor) {
        const Slider& slider = sliders_[sensor];
        Numbers group = dependencies_.group_of(sensor);
        std::ranges::sort(group, {}, [&](std::size_t one) { return model_.sensors[one].geometry; });
        json["sensors"].push_back({{"name", slider.name},
                                   {"unit", slider.unit},
                                   {"low", drawn(slider.low * slider.scale)},
                                   {"high", drawn(slider.high * slider.scale)},
                                   {"start", spell_reading(sensor, start_[sensor])},
                                   {"far", spell_reading(sensor, far_[sensor])},
                                   {"group", group}});
    }
    for (std::size_t number = 0; number < model_.targets(); ++number) {
        const Target target = Target::numbered(number);
        json["targets"].push_back({{"name", spell(model_, target)},
                                   {"limits", dependencies_.limits_on(target)},
                                   {"sensors", dependencies_.read_for(dependencies_.limits_on(target))}});
    }
    for (const motion::Restriction& restriction : model_.restrictions) {
        json["restrictions"].push_back({{"name", restriction.name}, {"place", origin_.place(restriction.location)}});
    }
    for (const motion::Limit& limit : model_.limits) {
        json["limits"].push_back({{"restriction", limit.restriction}, {"place", origin_.place(limit.location)}});
    }
    json["objects"] = model_.objects.size();
    json["start"] = situation(motion::step(model_, motion::Activation(model_.restrictions.size()), start_), false);
    return json;
}

Json Gauges::situation(const motion::Situation& situation, bool is_far) const {
    Json readings = Json::object();
    for (std::size_t sensor = 0; sensor < sliders_.size(); ++sensor) {
        if (situation.readings[sensor] != (is_far ? far_ : start_)[sensor]) {
            readings[sliders_[sensor].name] = spell_reading(sensor, situation.readings[sensor]);
        }
    }
    std::vector<std::string> active;
    std::vector<std::string> held;
    for (std::size_t number = 0; number < model_.restrictions.size(); ++number) {
        if (const motion::Restriction& restriction = model_.restrictions[number]; situation.active[number]) {
            active.push_back(restriction.name);
            if (evaluate(model_, restriction.activation, situation) == 0) {
                held.push_back(restriction.name);
            }
        }
    }
    Json limits = Json::array();
    for (std::size_t number = 0; number < model_.targets(); ++number) {
        const Target target = Target::numbered(number);
        for (const Kind kind : motion::kinds) {
            if (const std::optional<motion::InForce>& least = situation.in_force(target, kind)) {
                const auto [unit, scale] = unit_of(model_, dimension_of(kind, target.movement));
                limits.push_back({{"target", number},
                                  {"kind", motion::kind_names[static_cast<std::size_t>(kind)]},
                                  {"value", drawn(least->value * scale)},
                                  {"exactly", motion::spell(least->value * scale)},
                                  {"unit", unit},
                                  {"limits", least->limits}});
            }
        }
    }
    std::vector<Diagnostic> remarks;
    for (const motion::Assumption& assumption : model_.assumptions) {
        if (evaluate(model_, assumption.condition, situation) != 1) {
            remarks.push_back({Severity::warning, "", assumption.location,
                               "the assumption " + in_quotes(assumption.name) + " rules out these readings"});
        }
    }
    for (const motion::ZeroDivisor& zero : situation.zero_divisors) {
        remarks.push_back({Severity::error, "", model_.exprs[zero.division].location,
                           in_quotes(model_.restrictions[zero.restriction].name) + " divides by zero"});
    }
    return {{"is_far", is_far}, {"readings", std::move(readings)}, {"active", active},
            {"held", held},     {"limits", std::move(limits)},     {"remarks", origin_.diagnostics(remarks)}};
}

Json Gauges::plot(const Plot& plot, Target target) const {
    const std::pair<std::string, Number> unit = unit_of(model_, dimension_of(plot.kind, target.movement));
    const auto point = [&](const Plot::Point& one) -> Json {
        return {{"x", drawn(one.reading * sliders_[plot.sensor].scale)},
                {"y", one.value ? Json(drawn(*one.value * unit.second)) : Json()},
                {"limit", one.limit}};
    };
    const auto curve = [&](const std::vector<Plot::Point>& points) {
        Json list = Json::array();
        std::ranges::transform(points, std::back_inserter(list), point);
        return list;
    };
    Json marks = Json::array();
    for (const Plot::Mark& mark : plot.marks) {
        marks.emplace_back(point(mark.point))["violation"] = mark.violation;
    }
    const auto amount = [&](std::size_t sensor, const Number& value) {
        return spell(model_, value, model_.function_of(sensor).dimension);
    };
    std::vector<std::string> facts;
    facts.reserve(plot.following.size() + plot.fixed.size());
    for (const auto& [sensor, offset] : plot.following) {
        const std::string& name = sliders_[sensor].name;
        facts.push_back(offset == 0
                            ? name + " the same"
                            : fmt::format("{} {} {}", name, amount(sensor, abs(offset)), offset < 0 ? "less" : "more"));
    }
    for (const auto& [sensor, value] : plot.fixed) {
        facts.push_back(fmt::format("{} = {}", sliders_[sensor].name, amount(sensor, value)));
    }
    return {{"kind", motion::kind_names[static_cast<std::size_t>(plot.kind)]},
            {"target", target.number()},
            {"sensor", plot.sensor},
            {"unit", unit.first},
            {"falling", curve(plot.falling)},
            {"rising", curve(plot.rising)},
            {"marks", std::move(marks)},
            {"others", facts.empty() ? "" : listed(facts, "and")}};
}

Readings Gauges::readings_in(const Json& named, bool is_far) const {
    Readings readings = is_far ? far_ : start_;
    for (const auto& [name, text] : named.get<std::map<std::string, std::string>>()) {
        const auto found = sensors_.find(name);
        if (found == sensors_.end()) {
            throw InputError::in_usage("the model does not read " + in_quotes(name));
        }
        const std::optional<Number> number = motion::read_number(text);
        if (!number) {
            throw InputError::in_usage(in_quotes(text) + " is not a number", "write it as in 35, -0.25 or 1/3");
        }
        const std::size_t sensor = found->second;
        readings[sensor] = *number / sliders_[sensor].scale;
        if (!is_in_range(model_.function_of(sensor), readings[sensor])) {
            throw InputError::in_usage(fmt::format("{} is outside the range of {}", text, name));
        }
    }
    return readings;
}

Json Gauges::step(const Json& request, Budget& budget) const {
    const bool is_far = request.value("is_far", false);
    const auto names = request.value("active", std::set<std::string>());
    motion::Situation now;
    for (const motion::Restriction& restriction : model_.restrictions) {
        now.active.push_back(names.contains(restriction.name));
    }
    if (request.at("steps").empty()) {
        throw InputError::in_usage("there is no step to take");
    }
    for (const Json& named : request.at("steps")) {
        budget.poll();
        now = motion::step(model_, now.active, readings_in(named, is_far));
    }
    return situation(now, is_far);
}

Target Gauges::target_in(const Json& request) const {
    const auto number = request.at("target").get<std::size_t>();
    if (number >= model_.targets()) {
        throw InputError::in_usage("the model has no such target");
    }
    return Target::numbered(number);
}

Json Gauges::curves(const Json& request) const {
    const Target target = target_in(request);
    const Readings readings = readings_in(request.at("readings"), request.value("is_far", false));
    const auto shown = request.at("sensors").get<std::set<std::size_t>>();
    Json plots = Json::array();
    for (const Kind kind : motion::kinds) {
        Numbers limits = dependencies_.limits_on(target);
        std::erase_if(limits, [&](std::size_t limit) { return model_.limits[limit].kind != kind; });
        std::set<std::size_t> groups;
        for (const std::size_t sensor : dependencies_.read_for(limits)) {
            if (shown.contains(sensor) && groups.insert(dependencies_.group_of(sensor).front()).second) {
                plots.push_back(plot(sweep(kind, sensor, limits, readings), target));
            }
        }
    }
    return plots;
}

}  // namespace lockstep::view
