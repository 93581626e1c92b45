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
        const Region unanswered = waiting.is_empty() ? waiting : waiting - graph.leading_to(hull_ & response, hull_);
        ++settled;
        if (!unanswered.is_empty()) {
            hull_ = hull_ - unanswered;
            drop_dead_ends();
            settled = 0;
        }
    }
}

/// Extends a walk of one point until it is a fair cycle. If it cannot return, it ends further down instead, in a
/// component from which its start cannot be reached.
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
        Search search(graph_, last.region(graph_), hull_, encoding_, true);
        const std::optional<Walk> more = search.find(wanted.value_or(start.region(graph_)));
        if (!more) {
            const std::size_t farthest = search.layers() - 1;
            if (cycle.points.size() == 1) {
                cycle = search.way_to(farthest, search.layer(farthest));
            }
            return false;
        }
        cycle.append(*more);
    }
}

Walk FairCycles::lasso_from(const Region& start, const Region& within) const {
    Search stems(graph_, start, within, encoding_);
    Walk cycle{.points = {stems.find(hull_).value().points.back()}};
    while (!close(cycle)) {
        cycle.points.erase(cycle.points.begin(), cycle.points.end() - 1);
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
