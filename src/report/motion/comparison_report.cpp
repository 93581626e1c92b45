#include "report/motion/comparison_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "motion/language/words.hpp"
#include "report/motion/witness_text.hpp"
#include "report/replay_line.hpp"

namespace lockstep::report {
namespace {

using motion::Comparison;
using motion::Difference;

motion::Witness witness_of(const Difference& difference) {
    return {.run = difference.run, .sensors = difference.sensors};
}

std::string speed_of(const motion::Number& length, const Comparison& comparison) {
    return spell(comparison.both, length, dimension_of(motion::Kind::absolute, comparison.difference->target.movement));
}

std::vector<std::string> target_names(const Comparison& comparison) {
    std::vector<std::string> names(comparison.differing.size());
    std::ranges::transform(comparison.differing, names.begin(),
                           [&](motion::Target target) { return spell(comparison.both, target); });
    return names;
}

std::vector<std::string> limiting(const Difference::Side& side, const motion::Model& model) {
    motion::Numbers restrictions(side.limits.size());
    std::ranges::transform(side.limits, restrictions.begin(),
                           [&](std::size_t limit) { return model.limits[limit].restriction; });
    return restriction_names(motion::as_set(restrictions), model);
}

}  // namespace

std::string MotionComparisonReport::text(const Style& style) const {
    const std::array names{printable(models[0]->source->name()), printable(models[1]->source->name())};
    const std::string verdict = style.verdict(comparison.verdict());
    if (!comparison.difference) {
        return comparison.reason.empty()
                   ? fmt::format("{}: {} and {} give the same outputs on every run{}\n", verdict, names[0], names[1],
                                 comparison.both.assumptions.empty() ? "" : " that meets the assumptions of both")
                   : fmt::format("{}: no difference was found, but {}\n", verdict, comparison.reason);
    }
    const Difference& difference = *comparison.difference;
    std::string text = style.bold("A run that tells them apart") + "\n";
    text += describe(witness_of(difference), motion::Pattern::own, difference.target, comparison.both);
    text += fmt::format("  {:9}{} at {}\n", "request", spell(comparison.both, difference.target),
                        speed_of(difference.request, comparison));
    for (std::size_t number = 0; number < names.size(); ++number) {
        const Difference::Side& side = difference.sides[number];
        text += fmt::format("\n{} gives {}, {}\n", style.bold(names[number]), speed_of(side.output, comparison),
                            !side.target          ? "since it lacks the object"
                            : side.limits.empty() ? "as requested"
                                                  : "by " + listed(limiting(side, *models[number]), "and"));
        text += replay_line(replays[number]);
    }
    return text + fmt::format("\n{}: the outputs differ for {}{}\n", verdict, listed(target_names(comparison), "and"),
                              comparison.reason.empty() ? "" : ", and perhaps for more: " + comparison.reason);
}

Json MotionComparisonReport::json() const {
    Json json;
    json.texts("targets", target_names(comparison)).null("trace");
    if (!comparison.reason.empty()) {
        json.text("reason", comparison.reason);
    }
    if (const std::optional<Difference>& difference = comparison.difference) {
        json.merge(to_json(witness_of(*difference), comparison.both));
        json.texts("trace", trace).text("request", speed_of(difference->request, comparison));
        for (std::size_t number = 0; number < models.size(); ++number) {
            Json side;
            side.text("output", speed_of(difference->sides[number].output, comparison));
            side.texts("restrictions", limiting(difference->sides[number], *models[number]));
            replays[number].empty() ? side.null("replay") : side.text("replay", replays[number]);
            json.object(number == 0 ? "left" : "right", std::move(side));
        }
    }
    return json;
}

}  // namespace lockstep::report
