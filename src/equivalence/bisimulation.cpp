#include "equivalence/bisimulation.hpp"

#include <ranges>

#include "equivalence/refine.hpp"

namespace lockstep::equivalence {
namespace {

bool has_internal_steps(const Graph& graph) {
    return std::ranges::any_of(std::views::iota(StateId{0}, graph.states()),
                               [&](StateId state) { return !internal_edges(graph.edges(state)).empty(); });
}

Partition classes_of(const Graph& graph, bool branching, Budget& budget) {
    Partition partition{std::vector<StateId>(graph.states()), 1};
    if (!refine_in_rounds(graph, branching, partition, budget)) {
        refine_by_changes(graph, branching, partition, budget);
    }
    return partition;
}

/// Branching bisimilarity is finer than weak and far cheaper, so it goes first.
Rooted ready_to_saturate(Rooted system, Budget& budget) {
    system = quotient(std::move(system), Relation::branching, budget);
    return without_internal_cycles(reachable(system.graph, system.roots, budget), Inert::drop, budget);
}

/// Drops each step that can also be made by way of another, given all the weak steps.
Graph without_implied_steps(const Graph& graph, const Graph& weak) {
    const auto has = [&](StateId source, Edge edge) { return std::ranges::binary_search(weak.edges(source), edge); };
    Graph result(graph.labels(), graph.states());
    std::vector<Edge> kept;
    for (StateId state = 0; state < graph.states(); ++state) {
        const std::span<const Edge> edges = graph.edges(state);
        for (const Edge edge : edges) {
            checkpoint();
            const auto goes_first = [&](Edge other) { return other != edge && has(other.target, edge); };
            const auto goes_on = [&](Edge other) { return other != edge && has(other.target, {tau, edge.target}); };
            if (std::ranges::none_of(internal_edges(edges), goes_first) &&
                std::ranges::none_of(edges_with(edges, edge.label), goes_on)) {
                kept.push_back(edge);
            }
        }
        add_state(result, kept);
    }
    return result;
}

}  // namespace

Rooted quotient(Rooted system, Relation bisimulation, Budget& budget) {
    if (bisimulation == Relation::weak) {
        system = ready_to_saturate(std::move(system), budget);
        system.graph = saturated(system.graph, budget);
    }
    const bool branching =
        bisimulation != Relation::strong && bisimulation != Relation::weak && has_internal_steps(system.graph);
    if (branching) {
        system = without_internal_cycles(
            system, bisimulation == Relation::divergence ? Inert::mark_divergence : Inert::drop, budget);
    }
    return merge(system, classes_of(system.graph, branching, budget), branching ? Inert::drop : Inert::keep,
                 Members::first, budget);
}

Rooted minimised(Rooted system, Relation bisimulation, Budget& budget) {
    if (bisimulation == Relation::weak) {
        system = ready_to_saturate(std::move(system), budget);
        const Rooted weak{saturated(system.graph, budget), {}};
        const Partition classes = classes_of(weak.graph, false, budget);
        system = merge(system, classes, Inert::drop, Members::all, budget);
        system.graph =
            without_implied_steps(system.graph, merge(weak, classes, Inert::keep, Members::first, budget).graph);
    } else {
        system = quotient(std::move(system), bisimulation, budget);
    }
    if (bisimulation == Relation::divergence) {
        system.graph = with_internal_loops(std::move(system.graph), budget);
    }
    return reachable(system.graph, system.roots, budget);
}

}  // namespace lockstep::equivalence
