#include "equivalence/graphs.hpp"

#include <numeric>
#include <ranges>
#include <utility>

#include "base/team.hpp"
#include "lts/components.hpp"

namespace lockstep::equivalence {
namespace {

/// Relabels the states from `first` on, in place, and restores the order of their edges.
void relabel(Graph& graph, StateId first, std::span<const LabelId> new_label, StateId offset, Budget& budget) {
    constexpr std::uint64_t chunk = 8192;
    const std::uint64_t end = graph.expanded();
    Team(budget.limits().threads).for_each((end - first + chunk - 1) / chunk, [&](unsigned, std::size_t i) {
        budget.poll();
        for (std::uint64_t state = first + i * chunk; state < std::min(end, first + (i + 1) * chunk); ++state) {
            const std::span<Edge> edges = graph.edges_to_change(state);
            for (Edge& edge : edges) {
                edge = {new_label[edge.label], edge.target + offset};
            }
            sort_few(edges);
        }
    });
}

}  // namespace

void add_state(Graph& graph, std::vector<Edge>& edges) {
    checkpoint();
    sort_uniquely(edges);
    std::ranges::copy(edges, graph.expand_next(edges.size()).begin());
    edges.clear();
}

void append(Graph& graph, const Graph& part, StateId first, std::span<const LabelId> new_label, StateId offset,
            Budget& budget) {
    if (std::uint64_t{offset} + part.states() > lts::max_graph_states) {
        throw Stopped("at the most states that a stored graph can have");
    }
    for (StateId state = first; state < part.expanded(); ++state) {
        checkpoint();
        std::ranges::copy(part.edges(state), graph.expand_next(part.edges(state).size()).begin());
    }
    graph.grow_to(offset + part.states());
    relabel(graph, offset + first, new_label, offset, budget);
}

Graph with_labels(Graph graph, lts::Alphabet alphabet, std::span<const LabelId> new_label, Budget& budget) {
    graph.set_labels(std::move(alphabet));
    relabel(graph, 0, new_label, 0, budget);
    return graph;
}

Graph with_internal_loops(Graph graph, Budget& budget) {
    std::vector<LabelId> new_label(divergence_label(graph) + 1);
    std::iota(new_label.begin(), new_label.end() - 1, 0);
    relabel(graph, 0, new_label, 0, budget);
    return graph;
}

Rooted reachable(const Graph& graph, std::span<const StateId> roots, Budget& budget) {
    Rooted result{Graph(graph.labels(), 0), {}};
    std::vector<StateId> order(graph.states() + 1);
    std::vector<StateId> successor(graph.states());  // of each state's new number
    StateId count = 0;
    const auto number = [&](StateId state) {
        const auto is_new = static_cast<StateId>(successor[state] == 0);
        order[count] = state;
        count += is_new;
        return (successor[state] |= count & -is_new) - 1;
    };
    std::ranges::transform(roots, std::back_inserter(result.roots), number);
    Ticker tick(budget, "numbering states");
    for (StateId i = 0; i < count; ++i) {
        tick();
        if (count - i > 8) {
            __builtin_prefetch(graph.edges(order[i + 8]).data());
        }
        const std::span<const Edge> edges = graph.edges(order[i]);
        Edge* added = result.graph.expand_next(edges.size()).data();
        for (const Edge edge : edges) {
            *added++ = {edge.label, number(edge.target)};
        }
    }
    result.graph.grow_to(count);
    return result;
}

Rooted merge(const Rooted& system, const Partition& partition, Inert inert, Members members, Budget& budget) {
    constexpr StateId none = UINT32_MAX;
    const Graph& graph = system.graph;
    std::vector<StateId> first(partition.count, none);
    std::vector<StateId> next(members == Members::all ? graph.states() : 0);
    for (StateId state = graph.states(); state-- > 0;) {
        const StateId later = std::exchange(first[partition.block[state]], state);
        if (members == Members::all) {
            next[state] = later;
        }
    }
    Rooted result{Graph(graph.labels(), partition.count), {}};
    Ticker tick(budget, "merging states");
    std::vector<Edge> edges;
    // Remembers the last label by which each block was reached, which weeds out most repeats before the sorting.
    std::vector<std::uint64_t> last_edge_to(members == Members::all ? partition.count : 0, UINT64_MAX);
    for (StateId block = 0; block < partition.count; ++block) {
        for (StateId state = first[block]; state != none; state = next.empty() ? none : next[state]) {
            tick();
            for (const Edge edge : graph.edges(state)) {
                const StateId target = partition.block[edge.target];
                const std::uint64_t key = pair_of(edge.label, block);
                if (!last_edge_to.empty() && std::exchange(last_edge_to[target], key) == key) {
                    continue;
                }
                if (edge.label != tau || target != block || inert == Inert::keep) {
                    edges.push_back({edge.label, target});
                } else if (inert == Inert::mark_divergence) {
                    edges.push_back({divergence_label(graph), target});
                }
            }
        }
        add_state(result.graph, edges);
    }
    for (const StateId root : system.roots) {
        result.roots.push_back(partition.block[root]);
    }
    return result;
}

Rooted without_internal_cycles(const Rooted& system, Inert inert, Budget& budget) {
    const Graph& graph = system.graph;
    Partition components{std::vector<StateId>(graph.states())};
    lts::ComponentFinder(graph.states(), budget)
        .find(
            std::views::iota(StateId{0}, graph.states()), [&](StateId state) { return graph.edges(state); },
            [](Edge edge) { return edge.label == tau ? edge.target : lts::ComponentFinder::none; },
            [&](std::span<const StateId> members) {
                for (const StateId state : members) {
                    components.block[state] = components.count;
                }
                ++components.count;
            });
    return merge(system, components, inert, Members::all, budget);
}

Graph saturated(const Graph& graph, Budget& budget) {
    Graph closure({}, graph.states());
    Graph weak(graph.labels(), graph.states());
    std::vector<Edge> edges;
    const auto add = [&](std::span<const Edge> more) {
        budget.poll([] { return "adding weak steps"; });
        edges.insert(edges.end(), more.begin(), more.end());
    };
    for (StateId state = 0; state < graph.states(); ++state) {
        edges.push_back({tau, state});
        for (const Edge edge : internal_edges(graph.edges(state))) {
            add(closure.edges(edge.target));
        }
        add_state(closure, edges);
    }
    for (StateId state = 0; state < graph.states(); ++state) {
        edges.push_back({tau, state});
        for (const Edge edge : graph.edges(state)) {
            const std::size_t begin = edges.size();
            add((edge.label == tau ? weak : closure).edges(edge.target));
            for (std::size_t i = begin; edge.label != tau && i < edges.size(); ++i) {
                edges[i].label = edge.label;
            }
        }
        add_state(weak, edges);
    }
    return weak;
}

Predecessors::Predecessors(const Graph& graph, LabelId low, LabelId high, Budget& budget) : first_(graph.states() + 2) {
    Ticker tick(budget, "reversing transitions");
    const auto for_each_edge = [&](const auto& visit) {
        for (StateId state = 0; low <= high && state < graph.states(); ++state) {
            tick();
            for (const Edge edge : graph.edges(state)) {
                if (edge.label >= low && edge.label <= high) {
                    visit(state, edge.target);
                }
            }
        }
    };
    for_each_edge([&](StateId, StateId target) { ++first_[target + 2]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    sources_.grow(first_.back());
    for_each_edge([&](StateId source, StateId target) { sources_[first_[target + 1]++] = source; });
}

}  // namespace lockstep::equivalence
