#include "motion/testing/bad_readings.hpp"

#include <algorithm>
#include <set>

#include "motion/testing/rounding.hpp"

namespace lockstep::motion {
namespace {

void probe(Script& script, const std::vector<Target>& targets) {
    std::ranges::for_each(targets, [&](Target target) { script.probe(target); });
}

/// For each sensor a target that it may limit, and one that it cannot, which a wrong value would not stop. Where there
/// is none of the latter, all.
std::vector<std::vector<Target>> targets_to_watch(const Dependencies& dependencies) {
    const Model& model = dependencies.model();
    std::vector<std::set<Target>> limited(model.sensors.size());
    for (std::size_t limit = 0; limit < model.limits.size(); ++limit) {
        for (const std::size_t sensor : dependencies.read_for(limit)) {
            limited[sensor].insert(model.limits[limit].targets.begin(), model.limits[limit].targets.end());
        }
    }
    std::vector<std::vector<Target>> watched(model.sensors.size());
    for (std::size_t sensor = 0; sensor < watched.size(); ++sensor) {
        const std::set<Target>& own = limited[sensor];
        if (own.size() == model.targets()) {
            watched[sensor].assign(own.begin(), own.end());
            continue;
        }
        std::size_t free = sensor % model.targets();
        while (own.contains(Target::numbered(free))) {
            free = (free + 1) % model.targets();
        }
        watched[sensor] = {Target::numbered(free), own.empty() ? Target() : *own.begin()};
    }
    return watched;
}

}  // namespace

void send_bad_values(Script& script, const Model& model, std::size_t sensor, const std::vector<Target>& targets) {
    const Number sound = script.layer().readings()[sensor].value_or(0);
    for (const char* word : {"nan", "inf", "-inf"}) {
        script.spoil(sensor, word);
        probe(script, targets);
    }
    const Function& function = model.function_of(sensor);
    for (const auto& [bound, sign] : {std::pair{function.low, -1}, std::pair{function.high, 1}}) {
        if (bound) {
            script.set(sensor, rounded(*bound, 2) + Number(sign, 100));
            probe(script, targets);
        }
    }
    script.set(sensor, sound);
}

void send_bad_readings(Script& script, const Dependencies& dependencies, const Readings& rest) {
    const std::vector<std::vector<Target>> watched = targets_to_watch(dependencies);
    const std::size_t sensors = rest.size();
    for (std::size_t sensor = 0; sensor < sensors; ++sensor) {
        send_bad_values(script, dependencies.model(), sensor, watched[sensor]);
        probe(script, watched[sensor]);
    }
    for (std::size_t missing = 0; missing < sensors; missing += 1 + (sensors - 1) / most_fresh_starts) {
        script.start_test();
        for (std::size_t later = 1; later <= sensors; ++later) {
            if (later == sensors) {
                probe(script, watched[missing]);
            }
            script.set((missing + later) % sensors, rest[(missing + later) % sensors]);
        }
        probe(script, watched[missing]);
    }
    script.start_test();
    for (std::size_t target = 0; target < dependencies.model().targets(); ++target) {
        script.probe(Target::numbered(target));
    }
}

}  // namespace lockstep::motion
