#include "symbolic/bdd/saturation.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace lockstep::symbolic::bdd {
namespace {

constexpr std::size_t most_remembered = 1 << 20;

/// Sifting takes about a step for each slot and node, so it works on an early, small set, and waits until twice
/// its cost has been spent. It is tried again on a larger one only if it shrank the last by a good factor.
constexpr std::size_t first_sample = 12'000;
constexpr std::uint64_t least_work_before_sifting = 1 << 21;
constexpr std::size_t growth = 4;
constexpr std::size_t good_factor = 2;

}  // namespace

Saturation::Saturation(const Bdd& start, Steps& steps, Encoding& encoding)
    : encoding_(encoding), steps_(steps), reached_(start), sample_(start), largest_sample_(first_sample) {
    encoding.confine_to(start);
    for (const Step& step : encoding.relation().steps) {
        if (step.kind == Step::Kind::command) {
            const std::size_t cuts = encoding.cuts();
            if (Move move = steps.whole_command(step); encoding.cuts() != cuts) {
                large_.push_back(&step);
            } else if (!move.written().empty()) {
                moves_.push_back(std::move(move));
            }
        }
    }
    form_groups();
}

/// True if that adds a state.
bool Saturation::apply_large_commands() {
    const Bdd fresh = large_.empty() ? bddfalse : reached_ ^ std::exchange(expanded_, reached_);
    if (is_empty(fresh)) {
        return false;
    }
    encoding_.confine_to(fresh);
    for (const Step* step : large_) {
        reached_ |= steps_.whole_command(*step).successors(fresh);
    }
    return !same(reached_, expanded_);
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

bool Saturation::wants_reordering() const {
    const std::uint64_t cost = encoding_.slots() * (largest_sample_ + growth * encoding_.slots());
    return largest_sample_ > 0 && spent_ > std::max(least_work_before_sifting, good_factor * cost) &&
           size_of(reached_) > growth * largest_sample_;
}

void Saturation::reorder() {
    known_.clear();
    reached_ = sample_;
    expanded_ = bddfalse;
    const std::size_t before = size_of(sample_);
    encoding_.reorder();
    form_groups();
    largest_sample_ *= good_factor * size_of(sample_) <= before ? growth : 0;
    spent_ = 0;
}

bool Saturation::advance(std::uint64_t work) {
    const std::uint64_t end = work_done() + work;
    spent_ += work;
    for (is_cut_short_ = true; is_cut_short_ && work_done() < end;) {
        // While the set is small enough for a sample, it is looked at often.
        const bool samples = same(sample_, reached_);
        deadline_ = samples ? std::min(end, work_done() + 2 * largest_sample_ + first_sample) : end;
        is_cut_short_ = false;
        reached_ = saturated(reached_, 0);
        is_cut_short_ = apply_large_commands() || is_cut_short_;
        if (samples && size_of(sample_) < largest_sample_ / 2) {
            sample_ = reached_;
        }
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
            for (Bdd old = bddfalse; !same(set, old) && !is_cut_short_;) {
                old = std::exchange(set, set | move->successors(set));
                is_cut_short_ = work_done() > deadline_;
            }
        }
    }
    return set;
}

}  // namespace lockstep::symbolic::bdd
