#include "equivalence/inclusion.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>

namespace lockstep::equivalence {
namespace {

using Ending = TraceDifference::Ending;
using lts::Direction;

struct GaveUp {};

/// Whether all that one side can do, the other can.
class Inclusion {
  public:
    Inclusion(Start own, Start other, Relation relation, const JointLabels& labels,
              const std::function<bool(std::uint64_t)>& is_too_much, Budget& budget)
        : own_(own.system),
          other_(other.system),
          relation_(relation),
          weak_(!is_strong(relation)),
          directions_(labels.directions),
          is_too_much_(is_too_much),
          budget_(budget),
          tick_(budget, "comparing traces"),
          subsets_(other.system, weak_, budget) {
        arriving_.push_back({own.state, subsets_.set_of({other.state}), 0, tau});
    }

    bool is_done() const { return arriving_.empty(); }

    /// Looks at the pairs whose traces are one longer than those before.
    std::optional<Discrepancy> advance() {
        const std::size_t begin = pairs_.size();
        for (const Pair& pair : arriving_) {
            admit(pair);
        }
        arriving_.clear();
        for (std::size_t i = begin; weak_ && i < pairs_.size(); ++i) {
            for (const Edge edge : internal_edges(edges_of(pairs_[i].state))) {
                admit({edge.target, pairs_[i].set, static_cast<std::uint32_t>(i), tau});
            }
        }
        for (const auto look : {&Inclusion::look_at_state, &Inclusion::look_at_steps}) {
            for (std::size_t i = begin; i < pairs_.size(); ++i) {
                if (std::optional<Discrepancy> found = (this->*look)(i)) {
                    const std::vector<LabelId> way = trace_to(i);
                    found->trace.insert(found->trace.begin(), way.begin(), way.end());
                    return found;
                }
            }
        }
        return std::nullopt;
    }

  private:
    struct Pair {
        StateId state;
        Subsets::Id set;
        std::uint32_t parent;
        LabelId label;
    };

    /// A copy, since both sides may be one system, which moves as it grows.
    const std::vector<Edge>& edges_of(StateId state) {
        tick_();
        const std::span<const Edge> edges = own_.edges(state);
        work_ += edges.size() + 1;
        if (is_too_much_(work_ + subsets_.work())) {
            throw GaveUp{};
        }
        edges_.assign(edges.begin(), edges.end());
        return edges_;
    }

    /// Only the latest few sets of a state are tried, so that a wide antichain does not cost quadratic time.
    bool is_subsumed(const Pair& pair, std::span<const StateId> members) {
        constexpr std::size_t most_tried = 32;
        std::vector<Subsets::Id>& earlier = antichains_[pair.state];
        const auto includes = [&](Subsets::Id larger, Subsets::Id smaller) {
            work_ += 1 + members.size() / 8;
            return std::ranges::includes(subsets_.members(larger), subsets_.members(smaller));
        };
        if (std::ranges::any_of(members, [&](StateId member) { return with_one_.contains({pair.state, member}); }) ||
            std::ranges::any_of(earlier, [&](Subsets::Id set) { return includes(pair.set, set); })) {
            return true;
        }
        if (earlier.size() == most_tried) {
            earlier.erase(earlier.begin());
        }
        earlier.push_back(pair.set);
        return false;
    }

    void admit(const Pair& pair) {
        const std::span<const StateId> members = subsets_.members(pair.set);
        const bool is_one = members.size() == 1;
        if ((&own_ == &other_ && std::ranges::binary_search(members, pair.state)) ||
            !(is_one ? with_one_.insert({pair.state, members.front()}) : with_more_.insert({pair.state, pair.set}))
                 .second ||
            (!is_one && relation_ != Relation::ioco && is_subsumed(pair, members))) {
            return;
        }
        if (relation_ == Relation::failures_divergences &&
            std::ranges::any_of(members, [&](StateId member) { return other_.diverges(member); })) {
            return;
        }
        pairs_.push_back(pair);
        budget_.require_states(pairs_.size());
        if (pairs_.size() > lts::max_graph_states) {
            throw Stopped("at the most pairs of states that can be kept");
        }
    }

    std::vector<LabelId> trace_to(std::size_t pair) const {
        std::vector<LabelId> trace;
        for (; pair != 0; pair = pairs_[pair].parent) {
            if (!weak_ || pairs_[pair].label != tau) {
                trace.push_back(pairs_[pair].label);
            }
        }
        std::ranges::reverse(trace);
        return trace;
    }

    std::optional<Discrepancy> look_at_state(std::size_t i) {
        const Pair pair = pairs_[i];
        if (relation_ == Relation::failures_divergences && own_.diverges(pair.state)) {
            return Discrepancy{Ending::divergence};
        }
        if ((relation_ != Relation::failures && relation_ != Relation::failures_divergences) ||
            !internal_edges(edges_of(pair.state)).empty()) {
            return std::nullopt;
        }
        Discrepancy refusal{Ending::refusal};
        for (const StateId member : subsets_.members(pair.set)) {
            const std::span<const Edge> theirs = other_.edges(member);
            work_ += 1;
            if (internal_edges(theirs).empty()) {
                const auto lacking =
                    std::ranges::find_if(theirs, [&](Edge edge) { return edges_with(edges_, edge.label).empty(); });
                if (lacking == theirs.end()) {
                    return std::nullopt;
                }
                refusal.offers.push_back(lacking->label);
            }
        }
        sort_uniquely(refusal.offers);
        return refusal;
    }

    Discrepancy unmatched(LabelId label, Subsets::Id set) {
        Discrepancy found{.trace = {label}};
        for (const Edge edge : subsets_.edges(set)) {
            if (relation_ != Relation::ioco || directions_[edge.label] == Direction::output) {
                found.offers.push_back(edge.label);
            }
        }
        if (relation_ == Relation::ioco && subsets_.after_silence(set, directions_)) {
            found.offers.push_back(delta);
        }
        return found;
    }

    std::optional<Discrepancy> look_at_steps(std::size_t i) {
        const Pair pair = pairs_[i];
        const auto parent = static_cast<std::uint32_t>(i);
        const std::span<const Edge> theirs = subsets_.edges(pair.set);
        for (const Edge edge : edges_of(pair.state)) {
            if (weak_ && edge.label == tau) {
                continue;
            }
            if (const auto match = std::ranges::lower_bound(theirs, edge.label, {}, &Edge::label);
                match != theirs.end() && match->label == edge.label) {
                arriving_.push_back({edge.target, match->target, parent, edge.label});
            } else if (relation_ != Relation::ioco || directions_[edge.label] != Direction::input) {
                return unmatched(edge.label, pair.set);
            }
        }
        if (relation_ == Relation::ioco && is_silent(edges_, directions_)) {
            const std::optional<Subsets::Id> silent = subsets_.after_silence(pair.set, directions_);
            if (!silent) {
                return unmatched(delta, pair.set);
            }
            arriving_.push_back({pair.state, *silent, parent, delta});
        }
        return std::nullopt;
    }

    Unfolding& own_;
    Unfolding& other_;
    Relation relation_;
    bool weak_;
    const std::vector<Direction>& directions_;
    const std::function<bool(std::uint64_t)>& is_too_much_;
    Budget& budget_;
    Ticker tick_;
    Subsets subsets_;
    BigArray<Pair> pairs_;
    std::vector<Pair> arriving_;
    absl::flat_hash_set<std::pair<StateId, StateId>> with_one_;  // the pairs seen, by the one member of their set
    absl::flat_hash_set<std::pair<StateId, Subsets::Id>> with_more_;
    absl::flat_hash_map<StateId, std::vector<Subsets::Id>> antichains_;
    std::vector<Edge> edges_;
    std::uint64_t work_ = 0;
};

}  // namespace

InclusionOutcome find_discrepancy(Start left_start, Start right_start, Relation relation, const JointLabels& labels,
                                  const std::function<bool(std::uint64_t)>& is_too_much, Budget& budget) {
    std::deque<Inclusion> searches;
    searches.emplace_back(left_start, right_start, relation, labels, is_too_much, budget);
    if (is_equivalence(relation)) {
        searches.emplace_back(right_start, left_start, relation, labels, is_too_much, budget);
    }
    try {
        while (!std::ranges::all_of(searches, &Inclusion::is_done)) {
            for (std::size_t side = 0; side < searches.size(); ++side) {
                if (std::optional<Discrepancy> found = searches[side].advance()) {
                    found->side = static_cast<Side>(side);
                    return {true, std::move(found)};
                }
            }
        }
    } catch (const GaveUp&) {
        return {false, std::nullopt};
    }
    return {};
}

}  // namespace lockstep::equivalence
