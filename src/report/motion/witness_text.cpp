#include "report/motion/witness_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "motion/check/confirm.hpp"
#include "motion/language/words.hpp"

namespace lockstep::report {
namespace {

using motion::Model;
using motion::Numbers;
using motion::Pattern;
using motion::Readings;

std::string value_of(const Readings& readings, std::size_t sensor, const Model& model) {
    return spell(model, readings[sensor], model.function_of(sensor).dimension);
}

std::string reading_lines(std::string_view heading, const Readings& readings, const Numbers& sensors,
                          const Model& model) {
    std::string text;
    for (const std::size_t sensor : sensors) {
        text += fmt::format("  {:9}{} = {}\n", text.empty() ? heading : "", spell_sensor(model, sensor),
                            value_of(readings, sensor, model));
    }
    return text;
}

std::string limit_in(const motion::Situation& situation, motion::Target target, motion::Kind kind, const Model& model) {
    const std::optional<motion::InForce>& least = situation.in_force(target, kind);
    const std::string_view name = motion::kind_names[static_cast<std::size_t>(kind)];
    return least ? fmt::format("the {} limit on {} is {}, by {}", name, spell(model, target),
                               spell(model, least->value, dimension_of(kind, target.movement)),
                               model.restrictions[model.limits[least->limits.front()].restriction].name)
                 : fmt::format("there is no {} limit on {}", name, spell(model, target));
}

Json to_json(const Readings& readings, const Numbers& sensors, const Model& model) {
    Json json;
    for (const std::size_t sensor : sensors) {
        json.text(spell_sensor(model, sensor), value_of(readings, sensor, model));
    }
    return json;
}

}  // namespace

std::vector<std::string> restriction_names(const Numbers& restrictions, const Model& model) {
    std::vector<std::string> names(restrictions.size());
    std::ranges::transform(restrictions, names.begin(), [&](std::size_t one) { return model.restrictions[one].name; });
    return names;
}

std::string describe(const motion::Witness& witness, Pattern pattern, motion::Target target, const Model& model) {
    const motion::Replayed replayed(model, witness);
    std::string text;
    for (std::size_t step = 0; step + 1 < witness.run.size(); ++step) {
        text += reading_lines(step == 0 ? "first" : "then", witness.run[step], witness.sensors, model);
    }
    Numbers last = witness.sensors;
    std::erase_if(last,
                  [&](std::size_t sensor) { return pattern == Pattern::deadlock && model.is_user_dependent(sensor); });
    text += reading_lines(text.empty() ? "at" : "then", witness.run.back(), last, model);
    const auto conclude = [&](const std::string& what) { text += fmt::format("  {:9}{}\n", "", what); };
    if (pattern == Pattern::own) {
        for (const auto& [named, kind] : witness.named) {
            conclude(limit_in(replayed.last, named, kind, model));
        }
    } else if (pattern == Pattern::deadlock) {
        conclude(fmt::format("{} is stopped by {}, whatever the user asks", spell(model, target),
                             listed(restriction_names(witness.restrictions, model), "or")));
    } else if (pattern != Pattern::defined) {
        const motion::Kind kind = model.limits[witness.limits.front()].kind;
        conclude(limit_in(replayed.last, target, kind, model));
        if (witness.closer) {
            std::erase_if(last,
                          [&](std::size_t sensor) { return (*witness.closer)[sensor] == witness.run.back()[sensor]; });
            text += reading_lines("but at", *witness.closer, last, model);
            conclude(limit_in(*replayed.closer, target, kind, model));
        }
    }
    return text;
}

Json to_json(const motion::Witness& witness, const Model& model) {
    std::vector<Json> before;
    for (std::size_t step = 0; step + 1 < witness.run.size(); ++step) {
        before.push_back(to_json(witness.run[step], witness.sensors, model));
    }
    Json json;
    json.texts("restrictions", restriction_names(witness.restrictions, model));
    json.object("witness", to_json(witness.run.back(), witness.sensors, model)).objects("before", std::move(before));
    witness.closer ? json.object("closer", to_json(*witness.closer, witness.sensors, model)) : json.null("closer");
    return json;
}

lts::Trace inputs_of(const motion::Witness& witness, motion::Target target, const Model& model) {
    constexpr motion::Vector request{100, 0, 0};
    motion::Run run = witness.run;
    if (witness.closer) {
        const motion::Replayed replayed(model, witness);
        if (step(model, replayed.last.active, *witness.closer).active != replayed.closer->active) {
            run.pop_back();
        }
        run.push_back(*witness.closer);
    }
    lts::Trace inputs = labels_of(model, run, witness.named.empty() ? target : witness.named.front().first, request);
    for (std::size_t i = 1; i < witness.named.size(); ++i) {
        if (witness.named[i].first != witness.named[i - 1].first) {
            inputs.push_back(move_label(model, witness.named[i].first, request));
        }
    }
    return inputs;
}

}  // namespace lockstep::report
