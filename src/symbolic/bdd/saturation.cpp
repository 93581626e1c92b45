#include "symbolic/bdd/saturation.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr std::size_t most_remembered = 1 << 20;

Bdd branch(const Bdd& set, int level, bool value) {
    return level_of(set.id()) != level ? set : value ? bdd_high(set) : bdd_low(set);
}

}  // namespace

Saturation::Saturation(const Moves& moves, Direction direction, Budget& budget)
    : direction_(direction), budget_(budget), sending_(moves.sending() ? &*moves.sending() : nullptr) {
    std::map<int, std::vector<const Move*>> by_level;
    if (sending_ != nullptr) {
        by_level[sending_->top()].push_back(sending_);
    }
    for (const Move& move : moves.others()) {
        by_level[move.top()].push_back(&move);
    }
    for (auto& [level, members] : by_level) {
        groups_.push_back({level, std::move(members)});
    }
}

Bdd Saturation::closure(const Bdd& set, const Bdd& within, std::uint64_t deadline) {
    deadline_ = deadline;
    is_cut_short_ = false;
    return saturated(set, within, 0);
}

/// The closure under the groups from this one down; or once the work is cut short, some of it.
Bdd Saturation::saturated(const Bdd& set, const Bdd& within, std::size_t group) {
    if (group == groups_.size() || is_empty(set) || is_empty(within) || same(set, bddtrue) || same(set, within)) {
        return set;
    }
    if (const auto found = known_.find(std::tuple(set.id(), within.id(), group)); found != known_.end()) {
        return found->second.front();
    }
    if (is_cut_short_) {
        return set;
    }
    Bdd result;
    if (const int level = std::min(level_of(set.id()), level_of(within.id())); level < groups_[group].level) {
        const auto part = [&](bool value) {
            return saturated(branch(set, level, value), branch(within, level, value), group);
        };
        const Bdd low = part(false);
        result = bdd_ite(bdd_ithvar(bdd_level2var(level)), part(true), low);
    } else {
        result = fired(set, within, group);
    }
    if (known_.size() > most_remembered) {
        known_.clear();
    }
    for (const Bdd* start : {&set, &std::as_const(result)}) {
        if (!is_cut_short_) {
            known_.try_emplace({start->id(), within.id(), group}, std::array{result, *start, within});
        }
    }
    return result;
}

Bdd Saturation::fired(Bdd set, const Bdd& within, std::size_t group) {
    const std::vector<const Move*>& moves = groups_[group].moves;
    for (Bdd before = bddfalse; !same(set, before) && !is_cut_short_;) {
        budget_.poll([] { return "searching, with " + counted(bdd_getnodenum(), "BDD node"); });
        before = set = saturated(set, within, group + 1);
        for (const Move* move : moves) {
            while (apply(*move, set, within)) {
                // Outputs are sent at once, or else each would cost a round of all moves.
                while (moves.front() == sending_ && apply(*sending_, set, within)) {
                }
            }
        }
    }
    return set;
}

/// True if the set grows.
bool Saturation::apply(const Move& move, Bdd& set, const Bdd& within) {
    is_cut_short_ = is_cut_short_ || work_done() > deadline_;
    if (is_cut_short_ || same(set, within)) {
        return false;
    }
    const Bdd image = direction_ == Direction::forward ? move.successors(set) : move.predecessors(set);
    const Bdd before = std::exchange(set, set | (image & within));
    return !same(set, before);
}

}  // namespace lockstep::symbolic::bdd
