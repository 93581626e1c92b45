#include "symbolic/bdd/saturation.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr std::size_t most_remembered = 1 << 20;
constexpr std::size_t first_reordering = 20'000;

}  // namespace

Saturation::Saturation(std::vector<Move> moves, const Bdd& start, Encoding& encoding)
    : encoding_(encoding), moves_(std::move(moves)), reached_(start), next_reordering_(first_reordering) {
    form_groups();
}

void Saturation::form_groups() {
    std::map<int, std::vector<const Move*>> by_level;
    for (const Move& move : moves_) {
        by_level[move.top()].push_back(&move);
    }
    groups_.clear();
    for (auto& [level, moves] : by_level) {
        groups_.push_back({level, std::move(moves)});
    }
}

void Saturation::consider_reordering() {
    if (getenv("SIFT") == nullptr || size_of(reached_) < next_reordering_) {
        return;
    }
    known_.clear();
    encoding_.reorder();
    form_groups();
    next_reordering_ = std::max(2 * next_reordering_, 4 * size_of(reached_));
}

bool Saturation::advance(std::uint64_t work) {
    consider_reordering();
    deadline_ = work_done() + work;
    is_cut_short_ = false;
    reached_ = saturated(reached_, 0);
    if (getenv("TRACE") != nullptr) {
        fprintf(stderr, "%.3f sat work %lu size %zu moves %zu groups %zu known %zu\n", encoding_.budget().seconds(),
                work_done(), size_of(reached_), moves_.size(), groups_.size(), known_.size());
    }
    if (!is_cut_short_) {
        known_.clear();
    }
    return !is_cut_short_;
}

/// The closure under the groups from this one down; or once the work is cut short, some of it.
Bdd Saturation::saturated(const Bdd& set, std::size_t group) {
    if (group == groups_.size() || is_empty(set) || same(set, bddtrue)) {
        return set;
    }
    if (const auto found = known_.find(std::pair(set.id(), group)); found != known_.end()) {
        return found->second.second;
    }
    if (is_cut_short_) {
        return set;
    }
    Bdd result;
    if (level_of(set.id()) < groups_[group].level) {
        const Bdd low = saturated(bdd_low(set), group);
        result = bdd_ite(bdd_ithvar(bdd_var(set)), saturated(bdd_high(set), group), low);
    } else {
        result = fired(set, group);
    }
    if (known_.size() > most_remembered) {
        known_.clear();
    }
    if (!is_cut_short_) {
        known_.try_emplace({set.id(), group}, set, result);
        known_.try_emplace({result.id(), group}, result, result);
    }
    return result;
}

Bdd Saturation::fired(Bdd set, std::size_t group) {
    for (Bdd before = bddfalse; !same(set, before) && !is_cut_short_;) {
        encoding_.budget().poll(
            [] { return "finding the reachable states, in " + counted(bdd_getnodenum(), "BDD node"); });
        before = set = saturated(set, group + 1);
        for (const Move* move : groups_[group].moves) {
            set |= move->successors(set);
        }
        is_cut_short_ = is_cut_short_ || work_done() > deadline_;
    }
    return set;
}

}  // namespace lockstep::symbolic::bdd
