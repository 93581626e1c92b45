#include "view/motion/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/motion/advice_report.hpp"
#include "report/motion/check_report.hpp"
#include "report/motion/witness_text.hpp"

namespace lockstep::view {
namespace {

using motion::Pattern;

Json witness_json(const Gauges& gauges, const motion::Witness& witness, Pattern pattern, motion::Target target) {
    const motion::Model& model = gauges.dependencies().model();
    Json steps = Json::array();
    motion::Activation before;
    motion::Activation active(model.restrictions.size());
    for (const motion::Readings& readings : witness.run) {
        const motion::Situation situation = step(model, active, readings);
        steps.push_back(gauges.situation(situation, true));
        before = std::exchange(active, situation.active);
    }
    return {{"story", report::describe(witness, pattern, target, model)},
            {"steps", std::move(steps)},
            {"closer", witness.closer ? gauges.situation(step(model, before, *witness.closer), true) : Json()},
            {"target", (witness.named.empty() ? target : witness.named.front().first).number()},
            {"sensors", witness.sensors},
            {"restrictions", witness.restrictions},
            {"limits", witness.limits}};
}

Json pattern_counts(const motion::Findings& findings) {
    Json all = Json::array();
    for (std::size_t pattern = 0; pattern < motion::pattern_names.size(); ++pattern) {
        Json counts = Json::object();
        for (const motion::Result& result : findings.results) {
            if (result.pattern == static_cast<Pattern>(pattern)) {
                const std::string verdict(name_of(result.verdict));
                counts[verdict] = counts.value(verdict, 0) + 1;
            }
        }
        if (!counts.empty()) {
            all.push_back({{"name", motion::pattern_names[pattern]}, {"counts", std::move(counts)}});
        }
    }
    return all;
}

}  // namespace

Json motion_checks(const Gauges& gauges, const Origin& origin, const motion::Findings& findings,
                   const std::vector<motion::Violation>& violations, const motion::Idleness& idleness) {
    const motion::Model& model = gauges.dependencies().model();
    Json found = Json::array();
    for (const motion::Violation& violation : violations) {
        motion::Numbers targets(violation.targets.size());
        std::ranges::transform(violation.targets, targets.begin(), &motion::Target::number);
        found.push_back(
            {{"pattern", motion::pattern_names[static_cast<std::size_t>(violation.pattern)]},
             {"diagnostic", origin.diagnostics({&violation.diagnostic, 1}).front()},
             {"targets", targets},
             {"witness", witness_json(gauges, *violation.witness, violation.pattern, violation.targets.front())}});
    }
    Json properties = Json::array();
    for (const motion::Result& result : findings.results) {
        const motion::Property* const own =
            result.pattern == Pattern::own ? &model.properties[result.property] : nullptr;
        const std::string remark = report::remark_on(result, model);
        if (own != nullptr || (!remark.empty() && !result.reason.starts_with("stopped"))) {
            properties.push_back({{"name", name_of(result, model)},
                                  {"verdict", name_of(result.verdict)},
                                  {"remark", remark},
                                  {"text", own != nullptr ? own->text : ""},
                                  {"place", origin.place(own != nullptr ? own->location : Location())},
                                  {"witness", result.witnesses.empty() ? Json()
                                                                       : witness_json(gauges, result.witnesses.front(),
                                                                                      result.pattern, result.target)}});
        }
    }
    return {
        {"verdict", name_of(findings.verdict())}, {"stopped", findings.stopped.value_or("")},
        {"patterns", pattern_counts(findings)},   {"violations", std::move(found)},
        {"properties", std::move(properties)},    {"idle", origin.diagnostics(report::warnings_of(model, idleness))}};
}

Json motion_overview(const Gauges& gauges, const std::vector<motion::Target>& targets,
                     const std::vector<motion::Violation>& violations, Budget& budget) {
    Json plots = Json::array();
    const std::optional<std::string> stopped = until_stopped([&] {
        motion::Solver solver(budget);
        std::optional<motion::Explorer> explorer;
        try {
            explorer.emplace(gauges.dependencies(), solver);
        } catch (const motion::Undecided& undecided) {
            throw Stopped(fmt::format("at the assumptions, for which {}", undecided.what()));
        }
        for (const motion::Target target : targets) {
            budget.poll([&] { return fmt::format("plots for {} of {} targets", target.number(), targets.size()); });
            for (const motion::Plot& plot : plots_of(target, violations, *explorer)) {
                plots.push_back(gauges.plot(plot, target));
            }
        }
    });
    return {{"plots", std::move(plots)}, {"stopped", stopped.value_or("")}};
}

}  // namespace lockstep::view
