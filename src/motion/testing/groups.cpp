#include "motion/testing/groups.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace lockstep::motion {
namespace {

Numbers sensors_of(const Numbers& restrictions, const Dependencies& dependencies) {
    Numbers sensors;
    for (const std::size_t restriction : restrictions) {
        for (const std::size_t limit : dependencies.model().restrictions[restriction].limits) {
            std::ranges::copy(dependencies.read_for(limit), std::back_inserter(sensors));
        }
    }
    return as_set(std::move(sensors));
}

}  // namespace

std::vector<Group> independent_groups(const Dependencies& dependencies) {
    const Model& model = dependencies.model();
    const std::size_t restrictions = model.restrictions.size();
    Numbers leaders(restrictions + model.sensors.size());  // union-find, on the restrictions and then the sensors
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](std::size_t node) {
        while (leaders[node] != node) {
            leaders[node] = leaders[leaders[node]];
            node = leaders[node];
        }
        return node;
    };
    const auto join = [&](std::size_t node, const Numbers& sensors) {
        for (const std::size_t sensor : sensors) {
            const auto [low, high] = std::minmax({leader(node), leader(restrictions + sensor)});
            leaders[high] = low;
        }
    };
    for (std::size_t restriction = 0; restriction < restrictions; ++restriction) {
        join(restriction, sensors_of({restriction}, dependencies));
    }
    for (const Assumption& assumption : model.assumptions) {
        const Numbers sensors = dependencies.read_by(assumption.condition);
        join(sensors.empty() ? 0 : restrictions + sensors.front(), sensors);
    }
    std::vector<Group> groups(leaders.size());
    for (std::size_t node = 0; node < leaders.size(); ++node) {
        Group& group = groups[leader(node)];
        node < restrictions ? group.restrictions.push_back(node) : group.sensors.push_back(node - restrictions);
    }
    std::erase_if(groups, [](const Group& group) { return group.restrictions.empty() && group.sensors.empty(); });
    return groups;
}

std::vector<Group> split(const Group& group, const Dependencies& dependencies) {
    std::map<std::set<Sensor>, Numbers> alike;
    for (const std::size_t restriction : group.restrictions) {
        std::set<Sensor> read;
        for (const std::size_t number : sensors_of({restriction}, dependencies)) {
            const Sensor& sensor = dependencies.model().sensors[number];
            read.insert({sensor.function, 0, sensor.objects});
        }
        alike[read].push_back(restriction);
    }
    std::vector<Group> parts;
    for (const auto& [read, restrictions] : alike) {
        const std::size_t size = alike.size() == 1 ? 1 : restrictions.size();
        for (auto first = restrictions.begin(); first != restrictions.end(); first += size) {
            const Numbers part(first, first + size);
            parts.push_back({part, sensors_of(part, dependencies)});
        }
    }
    return parts;
}

}  // namespace lockstep::motion
