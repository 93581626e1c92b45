#include "view/results/failure_paths.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::view {

notations::Model paths_of_failures(const testing::formulas::Outcome& outcome) {
    lts::Alphabet labels;
    std::vector<std::vector<lts::Edge>> edges(1);
    for (const testing::formulas::Case& failure : outcome.failures) {
        lts::StateId at = 0;
        const auto take = [&](const std::string& label, lts::Direction direction) {
            const auto next = static_cast<lts::StateId>(edges.size());
            edges[std::exchange(at, next)].push_back({labels.add({label, direction}), next});
            edges.emplace_back();
        };
        for (const auto& [input, answer] : failure.result.events) {
            take(input, lts::Direction::input);
            for (const std::string& output : answer) {
                take(output, lts::Direction::output);
            }
        }
    }
    lts::Graph graph(std::move(labels), edges.size());
    for (const std::vector<lts::Edge>& out : edges) {
        std::ranges::copy(out, graph.expand_next(out.size()).begin());
    }
    return notations::as_model(std::move(graph));
}

}  // namespace lockstep::view
