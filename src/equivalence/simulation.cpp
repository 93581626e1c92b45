#include "equivalence/simulation.hpp"

#include <absl/container/flat_hash_map.h>

#include <utility>

namespace lockstep::equivalence {
namespace {

/// Each step of a pair's first state is a challenge. It has one answer at a time, the first that is not refuted, so
/// a pair is only looked at while something depends on it.
class SimulationGame {
  public:
    SimulationGame(const Graph& graph, Budget& budget) : graph_(graph), budget_(budget), tick_(budget, "simulating") {}

    std::optional<Distinction> refute(StateId low, StateId high) {
        if (low != high) {
            pair_for(low, high);
        }
        for (std::uint32_t next = 0; next < pairs_.size() && pairs_[0].lost_by == none; ++next) {
            const std::size_t count = graph_.edges(pairs_[next].low).size();
            for (std::uint32_t edge = 0; edge < count && pairs_[next].lost_by == none; ++edge) {
                challenges_.push_back({next, edge, 0, none});
                for (open_.push_back(challenges_.size() - 1); !open_.empty();) {
                    const std::uint32_t challenge = open_.back();
                    open_.pop_back();
                    answer(challenge);
                }
            }
        }
        return pairs_.empty() || pairs_[0].lost_by == none ? std::nullopt : std::optional(formula());
    }

  private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Pair {
        StateId low;
        StateId high;
        std::uint32_t lost_by;          // the edge of `low` that has no answer
        std::uint32_t first_dependent;  // the challenges that this pair answers, as a list
    };

    struct Challenge {
        std::uint32_t pair;
        std::uint32_t edge;
        std::uint32_t tried;
        std::uint32_t next_dependent;
    };

    std::uint32_t pair_for(StateId low, StateId high) {
        const auto [entry, added] = ids_.try_emplace({low, high}, pairs_.size());
        if (added) {
            pairs_.push_back({low, high, none, none});
            budget_.require_states(pairs_.size());
        }
        if (challenges_.size() >= lts::max_graph_states) {
            throw Stopped("at the most pairs of states that can be kept");
        }
        return entry->second;
    }

    void answer(std::uint32_t id) {
        tick_();
        Challenge& challenge = challenges_[id];
        const Pair pair = pairs_[challenge.pair];
        const Edge step = graph_.edges(pair.low)[challenge.edge];
        const std::span<const Edge> answers = edges_with(graph_.edges(pair.high), step.label);
        if (pair.lost_by != none || (challenge.tried == 0 && std::ranges::find(answers, step) != answers.end())) {
            return;  // a state simulates itself
        }
        while (challenge.tried < answers.size()) {
            const std::uint32_t next = pair_for(step.target, answers[challenge.tried++].target);
            if (pairs_[next].lost_by == none) {
                challenge.next_dependent = std::exchange(pairs_[next].first_dependent, id);
                return;
            }
        }
        pairs_[challenge.pair].lost_by = challenge.edge;
        losses_.push_back(challenge.pair);
        for (std::uint32_t other = pair.first_dependent; other != none; other = challenges_[other].next_dependent) {
            open_.push_back(other);
        }
    }

    /// True only if the formula surely fails in the state.
    bool fails(const Distinction& formula, Distinction::Id id, StateId state, std::size_t depth_left) {
        tick_();
        if (const auto known = failing_.find({id, state}); known != failing_.end() || depth_left == 0) {
            return known != failing_.end() && known->second;
        }
        const Distinction::Node& node = formula.nodes[id];
        const bool result = std::ranges::all_of(edges_with(graph_.edges(state), node.label), [&](Edge edge) {
            return std::ranges::any_of(
                node.after, [&](Distinction::Id part) { return fails(formula, part, edge.target, depth_left - 1); });
        });
        return failing_[{id, state}] = result;
    }

    /// Every answer to the step by which a pair was lost had been lost before, so the formulas are made in that order,
    /// with the roots' last. An answer needs its own conjunct only if no other rules it out.
    Distinction formula() {
        constexpr std::size_t deepest_look = 100;
        losses_.erase(std::ranges::find(losses_, 0) + 1, losses_.end());
        Distinction result{std::vector<Distinction::Node>(losses_.size())};
        std::vector<Distinction::Id> node_of(pairs_.size());
        Distinction::Id id = losses_.size();
        for (const std::uint32_t lost : losses_) {
            const Pair pair = pairs_[lost];
            const Edge step = graph_.edges(pair.low)[pair.lost_by];
            std::vector<std::pair<Distinction::Id, StateId>> answers;
            for (const Edge reply : edges_with(graph_.edges(pair.high), step.label)) {
                answers.emplace_back(node_of[pair_for(step.target, reply.target)], reply.target);
            }
            std::ranges::sort(answers);  // the latest first, whose formula says most
            Distinction::Node& node = result.nodes[node_of[lost] = --id];
            node.label = step.label;
            for (const auto& [conjunct, state] : answers) {
                const auto rules_out = [&, target = state](Distinction::Id part) {
                    return fails(result, part, target, deepest_look);
                };
                if (std::ranges::none_of(node.after, rules_out)) {
                    node.after.push_back(conjunct);
                }
            }
        }
        return result;
    }

    const Graph& graph_;
    Budget& budget_;
    Ticker tick_;
    BigArray<Pair> pairs_;
    BigArray<Challenge> challenges_;
    absl::flat_hash_map<std::pair<StateId, StateId>, std::uint32_t> ids_;
    std::vector<std::uint32_t> open_;
    std::vector<std::uint32_t> losses_;  // the pairs, in the order in which they were lost
    absl::flat_hash_map<std::pair<Distinction::Id, StateId>, bool> failing_;
};

}  // namespace

std::optional<Distinction> refute_simulation(const Rooted& system, Budget& budget) {
    return SimulationGame(system.graph, budget).refute(system.roots[0], system.roots[1]);
}

}  // namespace lockstep::equivalence
