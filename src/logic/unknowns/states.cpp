#include "logic/unknowns/states.hpp"

#include <algorithm>
#include <numeric>

#include "base/budget.hpp"

namespace lockstep::logic {
namespace {

using lts::Edge;
using lts::StateId;

/// Calls `visit` on the steps of a state that have one label, for each label.
template <class Visit>
void for_each_label(const Space& space, StateId state, const Visit& visit) {
    checkpoint();
    const std::span<const Edge> stored = space.graph.edges(state);
    std::vector<Edge> edges(stored.begin(), stored.end());
    std::ranges::sort(edges);
    for (auto first = edges.begin(); first != edges.end();) {
        const auto last = std::find_if(first, edges.end(), [&](Edge edge) { return edge.label != first->label; });
        visit(std::span<const Edge>(first, last));
        first = last;
    }
}

/// A path to a wanted state, if one can be reached against any answers to the guesses. That is a game, in which one
/// player picks a label and the other a step with it.
std::optional<Path> forced_path(const Space& space, const Doubts& doubts,
                                const std::function<bool(StateId)>& is_wanted) {
    struct Move {
        StateId source;
        lts::LabelId label;
        std::size_t open;  // how many of its targets are not won yet
    };
    std::vector<Move> moves;
    std::vector<std::pair<StateId, std::size_t>> arrivals;  // a target, and a move
    const auto add_move = [&](StateId source, std::span<const Edge> edges) {
        std::ranges::for_each(edges, [&](Edge edge) { arrivals.emplace_back(edge.target, moves.size()); });
        moves.push_back({source, edges.front().label, edges.size()});
    };
    std::vector<StateId> won;
    Flags is_won(space.graph.states());
    for (StateId state = 0; state < space.known; ++state) {
        if (is_wanted(state)) {
            is_won[won.emplace_back(state)] = 1;
        } else if (doubts.lost[state] == 0) {
            for_each_label(space, state, [&](std::span<const Edge> edges) {
                const auto is_sure = [&](Edge edge) { return doubts.is_sure(state, edge); };
                for (const Edge& edge : edges) {
                    if (is_sure(edge)) {
                        add_move(state, {&edge, 1});
                    }
                }
                if (!std::ranges::all_of(edges, is_sure)) {
                    add_move(state, edges);
                }
            });
        }
    }
    std::ranges::sort(arrivals);
    for (std::size_t i = 0; i < won.size() && is_won[0] == 0; ++i) {
        for (const auto& [target, number] :
             std::ranges::equal_range(arrivals, won[i], {}, &decltype(arrivals)::value_type::first)) {
            checkpoint();
            if (Move& move = moves[number]; --move.open == 0 && is_won[move.source] == 0) {
                is_won[won.emplace_back(move.source)] = 1;
            }
        }
    }
    if (is_won[0] == 0) {
        return std::nullopt;
    }
    return shortest_path(space, is_wanted, [&](StateId, Edge edge) { return is_won[edge.target] != 0; });
}

}  // namespace

Sought deadlocks(const Space& space, const Doubts& doubts) {
    const bool ignores_inputs = space.system.signature().traits.ignores_inputs;
    Sought sought{Flags(space.known), Flags(space.known)};
    for (StateId state = 0; state < space.known; ++state) {
        const auto stays = [&](Edge edge) {
            return ignores_inputs && edge.target == state &&
                   space.graph.labels()[edge.label].direction == lts::Direction::input;
        };
        bool may_stay = true;
        for_each_label(space, state,
                       [&](std::span<const Edge> edges) { may_stay = may_stay && std::ranges::any_of(edges, stays); });
        if (doubts.failed[state] == 0) {
            sought.surely[state] = std::ranges::all_of(space.graph.edges(state), stays) ? 1 : 0;
            sought.perhaps[state] = may_stay ? 1 : 0;
        }
    }
    return sought;
}

Decision decide_reaching(const Sought& sought, const Space& space, const Doubts& doubts) {
    const auto counts = [&](StateId state) { return state != 0 || !doubts.has_false_start; };
    const auto surely = [&](StateId state) {
        return counts(state) && sought.surely[state] != 0 && !doubts.is_blind(state);
    };
    const auto perhaps = [&](StateId state) {
        return counts(state) && sought.perhaps[state] != 0 && !doubts.is_blind(state);
    };

    Decision decision{.path = shortest_path(space, perhaps)};
    if (decision.path) {
        std::optional<Path> path =
            shortest_path(space, surely, [&](StateId source, Edge edge) { return doubts.is_sure(source, edge); });
        const bool needs_forcing = !path;
        if (needs_forcing) {
            path = forced_path(space, doubts, surely);
        }
        if (needs_forcing && path) {
            decision.reason = "however the unknowns turn out, some run gets there";
        }
        if (path) {
            return {.holds = true, .path = std::move(path), .reason = decision.reason};
        }
        decision.reason = depends_on_unknowns;
        return decision;
    }
    decision.path = shortest_path(space, [&](StateId state) { return doubts.is_blind(state); });
    if (decision.path) {
        decision.reason = doubts.blindness(decision.path->steps.empty() ? 0 : decision.path->steps.back().target);
    } else if (space.known == space.graph.states()) {
        decision.holds = false;
    }
    return decision;
}

}  // namespace lockstep::logic
