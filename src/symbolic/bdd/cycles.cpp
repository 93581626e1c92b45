#include "symbolic/bdd/cycles.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace lockstep::symbolic::bdd {

FairCycles::FairCycles(const Graph& graph, Region allowed, std::vector<Obligation> obligations, Encoding& encoding)
    : graph_(graph), hull_(std::move(allowed)), obligations_(std::move(obligations)), encoding_(encoding) {
    const auto drop_dead_ends = [&] {
        for (Region before(0); !(before == hull_);) {
            encoding.budget().poll([] { return std::string("looking for cycles"); });
            before = std::exchange(hull_, hull_ & graph.predecessors(hull_));
        }
    };
    drop_dead_ends();
    for (std::size_t i = 0, settled = 0; settled < obligations_.size(); i = (i + 1) % obligations_.size()) {
        const auto& [request, response] = obligations_[i];
        const Region waiting = (hull_ & request) - response;
        const Region unanswered =
            waiting.is_empty() ? waiting : waiting - graph.leading_to(hull_ & response, hull_, encoding.budget());
        ++settled;
        if (!unanswered.is_empty()) {
            hull_ = hull_ - unanswered;
            drop_dead_ends();
            settled = 0;
        }
    }
}

/// Extends a walk of one point until it is a fair cycle. False if it gets to where no step leads back to its start.
bool FairCycles::close(Walk& cycle) const {
    const Point start = cycle.points.front();
    std::vector<bool> is_requested(obligations_.size());
    std::vector<bool> is_answered(obligations_.size());
    for (std::size_t seen = 0;;) {
        for (; seen < cycle.points.size(); ++seen) {
            for (std::size_t i = 0; i < obligations_.size(); ++i) {
                is_requested[i] = is_requested[i] || cycle.points[seen].is_in(obligations_[i].request);
                is_answered[i] = is_answered[i] || cycle.points[seen].is_in(obligations_[i].response);
            }
        }
        std::optional<Region> wanted;
        for (std::size_t i = 0; i < obligations_.size(); ++i) {
            if (is_requested[i] && !is_answered[i]) {
                wanted = wanted ? *wanted | obligations_[i].response : obligations_[i].response;
            }
        }
        const Point& last = cycle.points.back();
        if (!wanted && cycle.points.size() > 1 && last.place == start.place && same(last.state, start.state)) {
            return true;
        }
        const Region here = last.region(graph_);
        const Region goal = wanted.value_or(start.region(graph_));
        const std::optional<Walk> more =
            Search(graph_, here, graph_.leading_to(goal, hull_, encoding_.budget()) & hull_, encoding_, true)
                .find(goal);
        if (!more) {
            return false;
        }
        cycle.append(*more);
    }
}

/// A point about this many arcs on, where that is possible one with a response.
Point FairCycles::further_on(const Point& point, std::size_t distance) const {
    constexpr std::size_t slack = 8;
    Search search(graph_, point.region(graph_), hull_, encoding_, true);
    for (std::size_t layer = 1; layer < 2 * distance + slack && search.advance(); ++layer) {
        for (const Obligation& obligation : obligations_) {
            if (layer >= distance && search.layer(layer).meets(obligation.response)) {
                return search.some_point(search.layer(layer) & obligation.response);
            }
        }
    }
    return search.some_point(search.layer(std::min(distance, search.layers() - 1)));
}

Walk FairCycles::lasso_from(const Region& start, const Region& within) const {
    Search stems(graph_, start, within, encoding_);
    Walk cycle{.points = {stems.find(hull_).value().points.back()}};
    for (std::size_t attempt = 1; !close(cycle); ++attempt) {
        cycle.points = {cycle.points.size() > 1 ? cycle.points.back()
                                                : further_on(cycle.points.back(), attempt * attempt)};
    }
    Region on_cycle(graph_.places);
    for (const Point& point : cycle.points) {
        on_cycle[point.place] |= point.state;
    }
    Walk lasso = stems.find(on_cycle).value();
    const Region entry = lasso.points.back().region(graph_);
    const auto first =
        std::find_if(cycle.points.begin(), cycle.points.end(), [&](const Point& point) { return point.is_in(entry); });
    lasso.loop = lasso.points.size() - 1;
    lasso.points.insert(lasso.points.end(), first + 1, cycle.points.end());
    lasso.points.insert(lasso.points.end(), cycle.points.begin() + 1, first + 1);
    return lasso;
}

}  // namespace lockstep::symbolic::bdd
