#include "report/motion/layer_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace lockstep::report {
namespace {

using motion::Kind;
using motion::Layer;
using motion::Model;
using motion::Situation;
using motion::Target;

std::vector<std::string> active_names(const Model& model, const Layer& layer) {
    std::vector<std::string> names;
    for (std::size_t restriction = 0; restriction < model.restrictions.size(); ++restriction) {
        if (layer.active()[restriction]) {
            names.push_back(model.restrictions[restriction].name);
        }
    }
    return names;
}

std::string_view name_of(Kind kind) { return motion::kind_names[static_cast<std::size_t>(kind)]; }

void add_limits(std::vector<std::string>& lines, const Model& model, const Situation& situation, Target target) {
    for (const Kind kind : motion::kinds) {
        const std::optional<motion::InForce>& in_force = situation.in_force(target, kind);
        if (!in_force) {
            continue;
        }
        std::vector<std::string> origins;
        for (const std::size_t number : in_force->limits) {
            const motion::Limit& limit = model.limits[number];
            origins.push_back(fmt::format("{} (line {})", model.restrictions[limit.restriction].name,
                                          limit.location.position().line));
        }
        lines.push_back(fmt::format("{} limit {} at {}{}, from {}", name_of(kind), spell(model, target),
                                    spell(model, in_force->value, dimension_of(kind, target.movement)),
                                    in_force->value < 0 ? ", which counts as zero" : "", listed(origins, "and")));
    }
}

void add_faults(std::vector<std::string>& lines, const Model& model, const Situation& situation) {
    for (const motion::ZeroDivisor& fault : situation.zero_divisors) {
        lines.push_back(fmt::format("{} divides by zero (line {}), so {}", model.restrictions[fault.restriction].name,
                                    model.exprs[fault.division].location.position().line,
                                    fault.limit ? "its limit is zero" : "it is active"));
    }
    const auto require = [&](const char* sort, const auto& claim) {
        if (evaluate(model, claim.condition, situation).value_or(0) == 0) {
            lines.push_back(
                fmt::format("the {} {} (line {}) does not hold", sort, claim.name, claim.location.position().line));
        }
    };
    for (const motion::Assumption& assumption : model.assumptions) {
        require("assumption", assumption);
    }
    for (const motion::Property& property : model.properties) {
        if (!property.is_goal) {
            require("property", property);
        }
    }
}

}  // namespace

std::string describe_reading(const Model& model, const Layer& layer, std::size_t sensor) {
    const std::optional<motion::Number>& value = layer.readings()[sensor];
    return spell_sensor(model, sensor) + (value ? " = " + spell(model, *value, model.function_of(sensor).dimension) +
                                                      (layer.is_sound(sensor) ? "" : " is out of range")
                                                : " is missing");
}

std::vector<std::string> describe_move(const Model& model, const Layer& layer, std::optional<Target> target) {
    std::vector<std::string> lines;
    const std::optional<Situation>& situation = layer.situation();
    if (!situation && target) {
        for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
            if (!layer.is_sound(sensor)) {
                lines.push_back("stopped: " + describe_reading(model, layer, sensor));
            }
        }
        return lines;
    }
    const std::vector<std::string> active = active_names(model, layer);
    lines.push_back(active.empty() ? "no restriction is active" : fmt::format("active: {}", fmt::join(active, ", ")));
    if (situation) {
        for (std::size_t number = 0; number < model.targets(); ++number) {
            if (!target || target->number() == number) {
                add_limits(lines, model, *situation, Target::numbered(number));
            }
        }
        add_faults(lines, model, *situation);
    }
    return lines;
}

Json move_to_json(const Model& model, const Layer& layer, Target target) {
    std::vector<std::string> missing;
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        if (!layer.is_sound(sensor)) {
            missing.push_back(spell_sensor(model, sensor));
        }
    }
    std::vector<Json> limits;
    const std::optional<Situation>& situation = layer.situation();
    for (const Kind kind : motion::kinds) {
        const std::optional<motion::InForce> in_force = situation ? situation->in_force(target, kind) : std::nullopt;
        if (!in_force) {
            continue;
        }
        for (const std::size_t number : in_force->limits) {
            limits.emplace_back()
                .text("kind", name_of(kind))
                .text("value", motion::spell(in_force->value))
                .text("restriction", model.restrictions[model.limits[number].restriction].name)
                .count("line", model.limits[number].location.position().line);
        }
    }
    Json json;
    json.texts("active", active_names(model, layer)).texts("missing", missing).objects("limits", std::move(limits));
    return json;
}

}  // namespace lockstep::report
