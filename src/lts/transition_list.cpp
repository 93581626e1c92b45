#include "lts/transition_list.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace lockstep::lts {
namespace {

/// Stands in for the label of an edge that repeats an earlier one.
constexpr LabelId repeated = UINT32_MAX;

/// Calls `visit(i)` for each i below `count`, in order, with the polling kept out of the inner loop.
template <class Visit>
void for_each_index(std::uint64_t count, Budget& budget, const Visit& visit) {
    constexpr std::uint64_t stretch = 1 << 14;
    for (std::uint64_t begin = 0; begin < count; begin += stretch) {
        budget.poll([] { return std::string("ordering transitions"); });
        for (std::uint64_t i = begin, end = std::min(begin + stretch, count); i < end; ++i) {
            visit(i);
        }
    }
}

void renumber(TransitionList& list, Budget& budget) {
    const auto apply = [&](const auto& new_number) {
        for_each_index(list.edges.size(), budget, [&](std::uint64_t i) {
            list.sources[i] = new_number(list.sources[i]);
            list.edges[i].target = new_number(list.edges[i].target);
        });
    };
    const StateId initial = std::exchange(list.initial, 0);
    if (list.states > 2 * list.edges.size() + 1) {
        absl::flat_hash_map<StateId, StateId> numbers{{initial, 0}};
        apply([&](StateId state) { return numbers.try_emplace(state, numbers.size()).first->second; });
        list.states = numbers.size();
    } else if (initial != 0) {
        apply([initial](StateId state) { return state == initial ? 0 : state == 0 ? initial : state; });
    }
}

/// Sorts the edges by source, stably, and returns where those of each state start.
BigArray<std::uint64_t> group_by_source(TransitionList& list, Budget& budget) {
    const BigArray<StateId> sources = std::move(list.sources);
    const std::uint64_t count = sources.size();
    budget.require_memory(list.states * sizeof(std::uint64_t));
    BigArray<std::uint64_t> first(list.states + 1);
    bool sorted = true;
    StateId previous = 0;
    for_each_index(count, budget, [&](std::uint64_t i) {
        sorted &= std::exchange(previous, sources[i]) <= sources[i];
        ++first[sources[i] + std::uint64_t{1}];
    });
    if (sorted) {
        std::partial_sum(first.begin(), first.end(), first.begin());
        return first;
    }

    // Entry s + 1 is where the next edge of state s goes, and so ends up where those of state s + 1 start.
    std::exclusive_scan(first.begin(), first.end(), first.begin(), std::uint64_t{0});
    std::uint64_t* const next = first.data() + 1;
    budget.require_memory(count * sizeof(Edge));
    BigArray<Edge> grouped(count);
    for_each_index(count, budget, [&](std::uint64_t i) {
        constexpr std::uint64_t ahead = 32;
        if (i + 2 * ahead < count) {
            __builtin_prefetch(&next[sources[i + 2 * ahead]]);
            __builtin_prefetch(&grouped[next[sources[i + ahead]]]);
        }
        grouped[next[sources[i]]++] = list.edges[i];
    });
    list.edges = std::move(grouped);
    return first;
}

/// Marks the edges of one state that repeat an earlier one, and tells whether there were any.
bool mark_repeats(std::span<Edge> edges, Budget& budget) {
    constexpr std::size_t few = 128;
    bool any = false;
    const auto mark = [&](Edge& edge) {
        edge.label = repeated;
        any = true;
    };
    if (edges.size() > few) {
        absl::flat_hash_set<std::pair<LabelId, StateId>> seen;
        for_each_index(edges.size(), budget, [&](std::uint64_t i) {
            if (!seen.emplace(edges[i].label, edges[i].target).second) {
                mark(edges[i]);
            }
        });
        return any;
    }
    std::uint64_t labels_seen = 0;  // most states have no label twice, and need no search
    for (Edge& edge : edges) {
        const std::uint64_t bit = std::uint64_t{1} << edge.label % 64;
        if ((labels_seen & bit) != 0 && std::find(edges.data(), &edge, edge) != &edge) {
            mark(edge);
        }
        labels_seen |= bit;
    }
    return any;
}

void drop_repeats(BigArray<std::uint64_t>& first, BigArray<Edge>& edges, Team& team, Budget& budget) {
    constexpr std::uint64_t stretch = 4096;
    const std::uint64_t states = first.size() - 1;
    std::atomic<bool> any = false;
    team.for_each((states + stretch - 1) / stretch, [&](unsigned, std::size_t i) {
        budget.poll();
        for (std::uint64_t state = i * stretch; state < std::min((i + 1) * stretch, states); ++state) {
            if (mark_repeats({edges.data() + first[state], edges.data() + first[state + 1]}, budget)) {
                any.store(true, std::memory_order_relaxed);
            }
        }
    });
    if (!any) {
        return;
    }
    std::uint64_t read = 0;
    std::uint64_t kept = 0;
    for_each_index(states, budget, [&](std::uint64_t state) {
        for (; read < first[state + 1]; ++read) {
            edges[kept] = edges[read];
            kept += edges[kept].label != repeated ? 1 : 0;
        }
        first[state + 1] = kept;
    });
}

}  // namespace

Graph to_graph(TransitionList list, Team& team, Budget& budget) {
    renumber(list, budget);
    if (list.states > max_graph_states) {
        throw Stopped("at the " + counted(max_graph_states, "state") + " that a stored graph can have");
    }
    BigArray<std::uint64_t> first = group_by_source(list, budget);
    drop_repeats(first, list.edges, team, budget);
    return {std::move(list.labels), std::move(first), std::move(list.edges)};
}

}  // namespace lockstep::lts
