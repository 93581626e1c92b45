#include "equivalence/subsets.hpp"

#include <utility>

#include "base/text.hpp"

namespace lockstep::equivalence {

Subsets::Id Subsets::set_of(std::vector<StateId> states) { return intern(states); }

/// The states are all different.
Subsets::Id Subsets::intern(std::vector<StateId>& states) {
    const bool is_one = states.size() == 1;
    const StateId first = states.front();
    from_one_.grow(std::size_t{first} + 1);
    if (is_one && from_one_[first] != 0) {
        return from_one_[first] - 1;
    }
    const auto is_in = [&](StateId state) -> std::uint8_t& {
        is_in_.grow(std::size_t{state} + 1);
        return is_in_[state];
    };
    for (const StateId state : states) {
        is_in(state) = 1;
    }
    for (std::size_t i = 0; weak_ && i < states.size(); ++i) {
        checkpoint();
        for (const Edge edge : internal_edges(system_.edges(states[i]))) {
            ++work_;
            if (std::exchange(is_in(edge.target), 1) == 0) {
                states.push_back(edge.target);
            }
        }
    }
    for (const StateId state : states) {
        is_in_[state] = 0;
    }
    sort_few(std::span(states));
    const Id set = sets_.intern(states);
    budget_.require_states(sets_.size());
    from_one_[first] = is_one ? set + 1 : from_one_[first];
    return set;
}

std::span<const Edge> Subsets::edges(Id set) {
    stretches_.grow(sets_.size());
    if (stretches_[set].end == 0) {
        steps_.clear();
        for (const StateId state : members(set)) {
            checkpoint();
            const std::span<const Edge> out = system_.edges(state);
            steps_.insert(steps_.end(), weak_ ? internal_edges(out).end() : out.begin(), out.end());
        }
        work_ += steps_.size();
        sort_uniquely(steps_);
        const std::size_t begin = edges_.size();
        for (std::size_t i = 0; i < steps_.size();) {
            const LabelId label = steps_[i].label;
            for (targets_.clear(); i < steps_.size() && steps_[i].label == label; ++i) {
                targets_.push_back(steps_[i].target);
            }
            edges_.push_back({label, intern(targets_)});
        }
        stretches_[set] = {begin, edges_.size() + 1};
    }
    return {edges_.data() + stretches_[set].begin, edges_.data() + (stretches_[set].end - 1)};
}

bool is_silent(std::span<const Edge> edges, std::span<const lts::Direction> directions) {
    return std::ranges::all_of(edges, [&](Edge edge) { return directions[edge.label] == lts::Direction::input; });
}

std::optional<Subsets::Id> Subsets::after_silence(Id set, std::span<const lts::Direction> directions) {
    after_silence_.grow(sets_.size());
    if (after_silence_[set] == 0) {
        std::vector<StateId> silent;
        std::ranges::copy_if(members(set), std::back_inserter(silent),
                             [&](StateId member) { return is_silent(system_.edges(member), directions); });
        after_silence_[set] = silent.empty() ? 1 : intern(silent) + 2;
    }
    return after_silence_[set] == 1 ? std::nullopt : std::optional(after_silence_[set] - 2);
}

Graph determinised(Rooted system, bool weak, Budget& budget) {
    Graph result(system.graph.labels(), 0);
    Unfolding unfolding(std::move(system.graph), budget);
    Subsets subsets(unfolding, weak, budget);
    for (Subsets::Id set = subsets.set_of(system.roots); set < subsets.size(); ++set) {
        budget.poll([&] { return "determinising, " + counted(subsets.size(), "state"); });
        const std::span<const Edge> edges = subsets.edges(set);
        std::ranges::copy(edges, result.expand_next(edges.size()).begin());
    }
    result.grow_to(subsets.size());
    return result;
}

}  // namespace lockstep::equivalence
