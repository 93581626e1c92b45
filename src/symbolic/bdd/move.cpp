#include "symbolic/bdd/move.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace lockstep::symbolic::bdd {

Move::Move(const std::vector<Bdd>& parts, std::vector<Slot> written, Encoding& encoding)
    : encoding_(&encoding), clusters_(clustered(parts, bddop_and)), written_(std::move(written)) {
    // An input that one cluster alone reads is dropped once and for all.
    std::map<int, std::vector<std::size_t>> readers;
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        for (const int variable : variables_of(clusters_[i])) {
            if (encoding.is_input(variable)) {
                readers[variable].push_back(i);
            }
        }
    }
    std::vector<std::vector<int>> own(clusters_.size());
    for (const auto& [variable, clusters] : readers) {
        if (clusters.size() == 1) {
            own[clusters.front()].push_back(variable);
        }
    }
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        clusters_[i] = bdd_exist(clusters_[i], cube_of(own[i]));
    }
}

Move::Plan Move::plan(const std::vector<Bdd>& clusters, const std::vector<Slot>& overwritten) const {
    std::map<int, std::size_t> last_reader;
    for (const Slot slot : overwritten) {
        last_reader[now(slot)] = 0;
    }
    for (std::size_t i = 1; i < clusters.size(); ++i) {
        for (const int variable : variables_of(clusters[i])) {
            if (encoding_->is_input(variable) || last_reader.contains(variable)) {
                last_reader[variable] = i;
            }
        }
    }
    std::vector<std::vector<int>> dropped(clusters.size());
    for (const auto& [variable, cluster] : last_reader) {
        dropped[cluster].push_back(variable);
    }
    Plan stages(clusters.size());
    for (std::size_t i = 0; i < clusters.size(); ++i) {
        stages[i] = {clusters[i], cube_of(dropped[i])};
    }
    return stages;
}

Bdd Move::image(const Bdd& set, const Plan& plan) const {
    encoding_->budget().poll();
    Bdd result = set;
    for (const Stage& stage : plan) {
        result = bdd_appex(result, stage.cluster, bddop_and, stage.dropped);
    }
    return written_.empty() ? result : encoding_->advanced(result, written_.back());
}

Bdd Move::successors(const Bdd& set) const {
    if (forward_.empty()) {
        forward_ = plan(clusters_, written_);
    }
    return image(set, forward_);
}

Bdd Move::predecessors(const Bdd& set) const {
    if (backward_.empty()) {
        const Renaming swap = new_renaming();
        for (const Slot slot : written_) {
            bdd_setpair(swap.get(), now(slot), after(slot));
            bdd_setpair(swap.get(), after(slot), now(slot));
        }
        std::vector<Bdd> inverse(clusters_.size());
        std::ranges::transform(clusters_, inverse.begin(),
                               [&](const Bdd& cluster) { return bdd_replace(cluster, swap.get()); });
        backward_ = plan(inverse, written_);
    }
    return image(set, backward_);
}

Bdd Move::pairs_from(const Bdd& set) const {
    Bdd pairs = set;
    for (const Stage& stage : plan(clusters_, {})) {
        pairs = bdd_appex(pairs, stage.cluster, bddop_and, stage.dropped);
    }
    return pairs;
}

void Move::confine_to(const Bdd& states) {
    constexpr std::size_t most_growth = 32;
    constexpr std::size_t always_small = 20'000;
    if (is_one_cluster()) {
        return;
    }
    const std::size_t largest = most_growth * size_of(states) + always_small;
    Bdd pairs = states;
    for (const Stage& stage : plan(clusters_, {})) {
        pairs = bdd_appex(pairs, stage.cluster, bddop_and, stage.dropped);
        if (size_of(pairs) > largest) {
            return;
        }
    }
    *this = Move({pairs}, written_, *encoding_);
}

int Move::top() const {
    int level = bdd_varnum();
    for (const Bdd& cluster : clusters_) {
        level = std::min(level, level_of(cluster.id()));
    }
    for (const Slot slot : written_) {
        level = std::min(level, bdd_var2level(now(slot)));
    }
    return level - level % 2;
}

std::optional<Move> Move::either(const Move& other) const {
    if (!is_one_cluster() || !other.is_one_cluster()) {
        return std::nullopt;
    }
    std::vector<Slot> all;
    std::ranges::set_union(written_, other.written_, std::back_inserter(all));
    const auto widened = [&](const Move& move) {
        std::vector<Slot> kept;
        std::ranges::set_difference(all, move.written_, std::back_inserter(kept));
        return move.clusters_.front() & unchanged(kept);
    };
    const std::optional<Bdd> both = if_small(widened(*this), widened(other), bddop_or);
    return both ? std::optional(Move({*both}, all, *encoding_)) : std::nullopt;
}

const std::vector<Move>& Moves::few() const {
    if (few_.empty()) {
        std::vector<Move> sorted = others_;
        std::ranges::stable_sort(sorted, {}, [](const Move& move) {
            return std::pair(move.is_one_cluster(), move.written().empty() ? 0 : move.written().back());
        });
        few_ = merged<Move>(sorted, [](const Move& a, const Move& b) { return a.either(b); });
        if (sending_) {
            few_.push_back(*sending_);
        }
    }
    return few_;
}

Bdd Moves::successors(const Bdd& set) const {
    Bdd result = bddfalse;
    for (const Move& move : few()) {
        result |= move.successors(set);
    }
    return result;
}

Bdd Moves::predecessors(const Bdd& set) const {
    Bdd result = bddfalse;
    for (const Move& move : few()) {
        result |= move.predecessors(set);
    }
    return result;
}

}  // namespace lockstep::symbolic::bdd
