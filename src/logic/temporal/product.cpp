#include "logic/temporal/product.hpp"

#include <algorithm>

namespace lockstep::logic::temporal {

/// Nodes are numbered as they were first met, so one pass in that order finds each node's first edge in.
std::vector<lts::Edge> Product::way_to(lts::StateId node) const {
    std::vector<lts::Edge> back(1);  // for each node its label and its parent
    for (lts::StateId source = 0; back.size() <= node; ++source) {
        for (const lts::Edge edge : graph.edges(source)) {
            if (edge.target == back.size()) {
                back.push_back({edge.label, source});
            }
        }
    }
    std::vector<lts::Edge> way;
    for (; node != 0; node = back[node].target) {
        way.push_back({back[node].label, node});
    }
    std::ranges::reverse(way);
    return way;
}

Path Product::project(const Path& path, const Space& space) const {
    Path projected;
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
        const lts::Edge step = path.steps[i];
        const bool stays = i > 0 && step.label == no_step(space);
        if (i == path.loop || stays) {
            projected.loop = projected.steps.size();
        }
        if (step.label != no_step(space)) {
            projected.steps.push_back({step.label, nodes[step.target].state});
        }
    }
    projected.tighten();
    return projected;
}

}  // namespace lockstep::logic::temporal
