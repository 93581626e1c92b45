#include "crosscheck/promises.hpp"

#include <ranges>

#include "lts/components.hpp"

namespace lockstep::crosscheck {
namespace {

using lts::Edge;
using lts::StateId;

bool has(const lts::Graph& graph, Edge edge, lts::Direction direction) {
    return graph.labels()[edge.label].direction == direction;
}

/// For each state on a cycle without inputs that is not sending an output, an internal step that it has.
std::vector<std::optional<lts::LabelId>> find_cycles(const lts::Graph& graph, std::uint64_t& longest, Budget& budget) {
    std::vector<std::optional<lts::LabelId>> cycling(graph.states());
    std::vector<std::uint64_t> reach(graph.states());  // no run without inputs meets more states
    const auto follow = [&](Edge edge) {
        return has(graph, edge, lts::Direction::input) ? lts::ComponentFinder::none : edge.target;
    };
    const auto found = [&](std::span<const StateId> members) {
        std::uint64_t beyond = 0;
        for (const StateId state : members) {
            for (const Edge edge : graph.edges(state)) {
                beyond = std::max(beyond, has(graph, edge, lts::Direction::input) ? 0 : reach[edge.target]);
                if (has(graph, edge, lts::Direction::internal) && (members.size() > 1 || edge.target == state)) {
                    cycling[state] = edge.label;
                }
            }
        }
        std::ranges::for_each(members, [&](StateId state) { reach[state] = beyond + members.size(); });
        longest = std::max(longest, beyond + members.size());
    };
    lts::ComponentFinder(graph.states(), budget)
        .find(
            std::views::iota(StateId{0}, graph.states()), [&](StateId state) { return graph.edges(state); }, follow,
            found);
    return cycling;
}

/// Those of the state, and a silent loop on `resting` for each other one.
std::vector<Edge> inputs_at_rest(const lts::Graph& graph, StateId state, StateId resting) {
    std::vector<Edge> edges;
    std::vector<bool> is_enabled(graph.labels().size());
    for (const Edge edge : graph.edges(state)) {
        if (has(graph, edge, lts::Direction::input)) {
            is_enabled[edges.emplace_back(edge).label] = true;
        }
    }
    for (lts::LabelId label = 0; label < is_enabled.size(); ++label) {
        if (!is_enabled[label] && has(graph, {label, resting}, lts::Direction::input)) {
            edges.push_back({label, resting});
        }
    }
    return edges;
}

}  // namespace

Promises promises_for(const lts::Graph& graph, Budget& budget) {
    Promises promises;
    const std::vector<std::optional<lts::LabelId>> cycling = find_cycles(graph, promises.step_limit, budget);
    std::vector<StateId> stopped;  // the states that get a copy in which the program has stopped
    lts::Graph result(graph.labels(),
                      graph.states() + std::ranges::count_if(cycling, &std::optional<lts::LabelId>::has_value));
    const auto expand = [&](const std::vector<Edge>& edges) {
        checkpoint();
        std::ranges::copy(edges, result.expand_next(edges.size()).begin());
    };
    for (StateId state = 0; state < graph.states(); ++state) {
        std::vector<Edge> edges(graph.edges(state).begin(), graph.edges(state).end());
        if (const std::optional<lts::LabelId> tau = cycling[state]) {
            edges.push_back({*tau, static_cast<StateId>(graph.states() + stopped.size())});
            stopped.push_back(state);
        }
        const bool is_at_rest =
            std::ranges::all_of(edges, [&](Edge edge) { return has(graph, edge, lts::Direction::input); });
        expand(is_at_rest ? inputs_at_rest(graph, state, state) : edges);
    }
    for (const StateId state : stopped) {
        expand(inputs_at_rest(graph, state, result.expanded()));
    }
    promises.specification = notations::as_model(std::move(result));
    return promises;
}

}  // namespace lockstep::crosscheck
