#include "symbolic/bdd/search.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace lockstep::symbolic::bdd {

Region Point::region(const Graph& graph) const {
    Region alone(graph.places);
    alone[place] = state;
    return alone;
}

void Walk::append(const Walk& more) {
    if (more.loop) {
        loop = points.size() - 1 + *more.loop;
    }
    points.insert(points.end(), more.points.begin() + 1, more.points.end());
}

Trail trail_of(const Walk& walk, const Encoding& encoding,
               const std::function<std::shared_ptr<const Flags>(std::uint32_t)>& labels_of) {
    Trail trail;
    std::map<const Flags*, std::shared_ptr<const Flags>> copies{{nullptr, nullptr}};
    bool stays = false;
    for (std::size_t i = 1; i < walk.points.size(); ++i) {
        if (walk.loop == i - 1) {
            trail.loop = trail.steps.size();
        }
        const Arc& arc = *walk.points[i].arc;
        stays = stays || (!arc.is_step && arc.moves != nullptr);
        if (arc.is_step) {
            if (!copies.contains(arc.labels)) {
                copies[arc.labels] = std::make_shared<Flags>(*arc.labels);
            }
            auto [state, tag] = encoding.decode(walk.points[i].state);
            trail.steps.push_back({std::move(state), labels_of ? labels_of(tag) : copies[arc.labels]});
        }
    }
    if (stays || trail.loop == trail.steps.size()) {
        trail.loop = stays ? std::optional(trail.steps.size()) : std::nullopt;
    }
    return trail;
}

Search::Search(const Graph& graph, const Region& start, Region within, Encoding& encoding, bool returning)
    : graph_(graph),
      within_(std::move(within)),
      encoding_(encoding),
      first_counted_(returning ? 1 : 0),
      reached_(returning ? Region(graph.places) : start),
      layers_{{start, 0, false}} {}

bool Search::advance() {
    encoding_.budget().poll([&] { return "looking for a shortest trace, at " + counted(steps_, "step"); });
    Layer next{(graph_.successors(layers_.back().region, false) & within_) - reached_, layers_.size() - 1, false};
    if (next.region.is_empty()) {
        Region sources(graph_.places);
        for (std::size_t i = first_unstepped_; i < layers_.size(); ++i) {
            sources = sources | layers_[i].region;
        }
        next = {(graph_.successors(sources, true) & within_) - reached_, first_unstepped_, true};
        first_unstepped_ = layers_.size();
        ++steps_;
    }
    if (next.region.is_empty()) {
        return false;
    }
    reached_ = reached_ | next.region;
    layers_.push_back(std::move(next));
    return true;
}

Point Search::some_point(const Region& region) const {
    std::size_t place = 0;
    while (is_empty(region[place])) {
        ++place;
    }
    return {place, encoding_.one_of(region[place])};
}

/// Adds a point that leads to the last one, which is in the layer, and returns its layer.
std::size_t Search::step_back(std::size_t layer, std::vector<Point>& points) const {
    const Point point = points.back();
    const auto arrives = [&](const Arc::Target& target) {
        return target.place == point.place && intersects(point.state, target.condition);
    };
    for (const Arc& arc : graph_.arcs) {
        if (arc.is_step != layers_[layer].by_steps || std::ranges::none_of(arc.targets, arrives)) {
            continue;
        }
        const Bdd sources = (arc.moves != nullptr ? arc.moves->predecessors(point.state) : point.state) & arc.condition;
        for (std::size_t i = layers_[layer].first_source; i < layer; ++i) {
            if (const Bdd found = sources & layers_[i].region[arc.from]; !is_empty(found)) {
                points.back().arc = &arc;
                points.push_back({arc.from, encoding_.one_of(found)});
                return i;
            }
        }
    }
    throw std::logic_error("a state of a search has no predecessor");
}

Walk Search::way_to(std::size_t layer, const Region& goal) const {
    Walk walk{.points = {some_point(goal)}};
    while (layer > 0) {
        layer = step_back(layer, walk.points);
    }
    std::ranges::reverse(walk.points);
    return walk;
}

std::optional<Walk> Search::find(const Region& goal) {
    for (std::size_t i = first_counted_; i < layers_.size() || advance(); ++i) {
        if (layer(i).meets(goal)) {
            return way_to(i, layer(i) & goal);
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::symbolic::bdd
